"""The decision cycle for players of one team: one over UDP, or all eleven in process. It has no socket or timer."""

import cmath
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Complex
from typing import Any

import msgspec
import numpy as np

from soccerteam.agents.advisers import create_advisers
from soccerteam.agents.agent import Decision
from soccerteam.agents.decision_records import write_decision
from soccerteam.agents.error_handler import ErrorHandler
from soccerteam.agents.evaluator import CandidateBatch, set_state_values
from soccerteam.agents.field_selection import Column
from soccerteam.agents.hooks import (
    DECISION_HOOK_NAMES,
    EVALUATOR_HOOK_NAME,
    HOME_HOOK_NAME,
    SEARCH_HOOK_NAMES,
    Hook,
    PlayerHooks,
    list_overridden_hooks,
    list_player_classes,
)
from soccerteam.agents.options import split_candidates
from soccerteam.agents.team import Team
from soccerteam.agents.view import CoachMessageView, View
from soccerteam.core.copying import copy_with_views, get_state_with_views, set_state_with_views
from soccerteam.core.records import Array, allocate, as_numpy, assign, get_dtype
from soccerteam.formation.distribution import set_distribution_rules
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.knowledge.base import KnowledgeBase
from soccerteam.models.gp.controller import read_controller
from soccerteam.protocol.clang import parse_advice, parse_mark_targets
from soccerteam.protocol.command import Command
from soccerteam.protocol.messages import SExpression
from soccerteam.protocol.percept import Percept
from soccerteam.skills.execution import SkillState, execute_intents
from soccerteam.skills.intent import Intent
from soccerteam.strategies.baseline import decide_baseline_intents
from soccerteam.strategies.config import FieldEvaluatorConfig
from soccerteam.strategies.decide import decide_intents
from soccerteam.strategies.hints import drop_expired_hints, set_marks
from soccerteam.strategies.on_ball.generators import compute_max_candidate_count
from soccerteam.strategies.state import Candidate, DecisionStage, DecisionState
from soccerteam.world.perception import update_world_models
from soccerteam.world.world_model import WorldModel

COMPLETE, HOME_POSITION, FIRST_CANDIDATES = map(
    int, (DecisionStage.COMPLETE, DecisionStage.HOME_POSITION, DecisionStage.FIRST_CANDIDATES)
)


class AgentBatch:
    """Fill `percepts`, call `think`, and send `commands`. The agents share no mutable state."""

    __deepcopy__, __getstate__, __setstate__ = copy_with_views, get_state_with_views, set_state_with_views

    def __init__(self, team: Team, side: int, unums: Sequence[int], goalie_unum: int) -> None:
        """Create one agent on `side` for each of `unums`. The one with `goalie_unum`, if any, is the goalie."""
        agent_count = len(unums)
        self.team = team
        self.percepts, self.commands = allocate(Percept, agent_count), allocate(Command, agent_count)
        self.worlds, self.decision_states = allocate(WorldModel, agent_count), allocate(DecisionState, agent_count)
        self.intents, self._skill_states = allocate(Intent, agent_count), allocate(SkillState, agent_count)
        self._error_handler = ErrorHandler()
        self.coach_messages: list[CoachMessageView] = []  # the freeform messages so far, which every agent hears
        self.set_plans(team.knowledge)
        controller_sources = msgspec.to_builtins(team.config.controllers) or {}
        self._controllers = [
            read_controller(source, role).create_override() for role, source in controller_sources.items()
        ]
        self._situations = as_numpy(self.worlds)["situation"]
        self._cycles = as_numpy(self.worlds)["cycle"]
        self._last_search_cycles = as_numpy(self.decision_states)["memory"]["last_on_ball_cycle"]
        self._scratches, skill_states = as_numpy(self.decision_states)["scratch"], as_numpy(self._skill_states)
        self._decision_columns = (
            as_numpy(self.intents), skill_states["view_control"]["request"], skill_states["communication"],
        )  # fmt: skip
        # The lists have no capacity until a view can read them.
        self._candidate_lists: Any = np.zeros((agent_count, 0), get_dtype(Candidate))
        self._hooks: dict[int, PlayerHooks] = {}
        self._evaluator_inputs: dict[int, tuple[WorldModel, FieldEvaluatorConfig]] = {}
        self._evaluated_counts: dict[int, int] = {}  # the candidates of the current search that an evaluator has had
        for index, unum in enumerate(unums):
            assign(self.percepts[index], {"side": side, "number": unum})
            as_numpy(self.percepts)["team_name"][index, : len(team.name)] = list(team.name.encode())
            assign(self.decision_states[index], {"config": team.config.play})
            self._skill_states[index].view_control.max_focus_dist = team.config.play.view_control.max_focus_distance
            self.worlds[index].heard_plan_signal.max_age = team.config.play.plans.signal_max_age
            self.worlds[index].me.goalie = unum == goalie_unum
            self._add_hooks(index, unum, unum == goalie_unum)
        self._advisers = create_advisers(team, unums)

    @property
    def error_count(self) -> int:
        """The number of errors while deciding. After one in a user's class, the default decision applies."""
        return self._error_handler.error_count

    def set_plans(self, base: KnowledgeBase) -> None:
        """Let the agents select from the plans of `base`. None of them may have an active plan."""
        self.plan_arrays = (base.plans, base.steps, base.index, self.team.offset_fields, self.team.formation_tables)

    def think(self) -> None:
        """Run one decision cycle. After an exception, all agents get an empty command for this cycle only."""
        if not self._error_handler.call_function(self._run_cycle, partial(self._format_agent_label, 0)):
            as_numpy(self.commands)[:] = np.zeros((), get_dtype(Command))

    def _run_cycle(self) -> bool:
        self.perceive_and_decide()
        self.execute_intents()
        return True

    def perceive_and_decide(self) -> None:
        """Update `worlds` from `percepts`, then choose `intents`."""
        update_world_models(self.worlds, self.percepts, self.commands)
        self.choose_intents()

    def choose_intents(self) -> None:
        """Set `intents` from `worlds`: by the strategies, then the evolved controllers, then the user's hooks."""
        if self.team.baseline:
            decide_baseline_intents(self.worlds, self.intents)
        else:
            if self._advisers:
                drop_expired_hints(as_numpy(self.decision_states)["hints"])
            for adviser in self._advisers:
                adviser(self.worlds, self.decision_states)
            while decide_intents(
                self.worlds, self.decision_states, self.intents, self._candidate_lists, *self.plan_arrays
            ):
                self._call_stage_hooks()
        for controller in self._controllers:
            controller(self.worlds, self.intents)
        for index, hooks in self._hooks.items():
            if hook := hooks.find_hook(DECISION_HOOK_NAMES[self._situations.item(index)]):
                self._call_guarded(index, self._call_decision_hook, hook)

    def execute_intents(self) -> None:
        """Convert `intents` to `commands`."""
        execute_intents(self.worlds, self.intents, self._skill_states, self.commands)

    def decide_without_plans(self) -> Array[Intent]:
        """Return the intents that `--plans none` would give in this cycle, without changing state or calling hooks."""
        # faster as bytes
        states: Any = as_numpy(self.decision_states).view(np.uint8).copy().view(get_dtype(DecisionState))
        intents = allocate(Intent, len(states))
        states["memory"]["active_plan"]["has_move"] = states["memory"]["active_plan"]["is_cluster_plan"] = False
        states["has_home_hook"] = states["has_evaluator"] = states["tracing"] = False
        plans, steps, plan_index, _, tables = self.plan_arrays
        plan_arrays = plans[:0], steps, plan_index, self.team.offsets[None], tables
        decide_intents(self.worlds, states, intents, self._candidate_lists, *plan_arrays)
        return intents

    def list_mutable_arrays(self) -> list[Array[Any]]:
        """Return the record arrays that hold the agents' state, apart from that of advisers and users' classes."""
        arrays: list[Array[Any]] = [self.percepts, self.commands, self.worlds, self.decision_states]
        arrays += self.intents, self._skill_states
        for index, candidates in enumerate(self._candidate_lists if self._candidate_lists.size else ()):
            if self._last_search_cycles[index] == self._cycles[index]:
                arrays += split_candidates(candidates, self._scratches[index])
        return arrays

    def create_view(self, index: int, has_options: bool = True) -> View:
        """Return the user-facing view of the agent at `index`. With `has_options`, its searches no longer prune."""
        if has_options:
            self.decision_states[index].tracing = True
            if not self._candidate_lists.size:
                capacity = compute_max_candidate_count(self.team.config.play.on_ball.pass_direction_count)
                self._candidate_lists = np.zeros((len(self.worlds), capacity), get_dtype(Candidate))
        return View(
            self.worlds[index],
            self.decision_states[index],
            self.intents[index],
            self._candidate_lists[index],
            self.coach_messages,
        )

    def override_decision(self, index: int, decision: Decision, source: str = "a decision") -> None:
        """Replace the intent of the agent at `index`, before `execute_intents`. `source` names `decision` in errors."""
        write_decision(decision, source, index, *self._decision_columns)

    def restrict_to_version_18(self) -> None:
        """Disable unequal two-leg dashes and the focus distance.

        rcssserver 18 has no two-leg dash, and its distance noise equals that of 19 only at focus distance 0.
        """
        as_numpy(self.worlds)["me"]["requires_equal_legs"] = True
        as_numpy(self._skill_states)["view_control"]["max_focus_dist"] = 0.0

    def handle_coach_message(self, message: SExpression) -> None:
        """Apply the distribution rules, marks or freeform text of the parsed CLang `message` to every agent."""
        match message:
            case ["freeform", str(text)]:
                self.coach_messages.append(CoachMessageView(int(self.percepts[0].time), text.strip('"')))
        if advice := parse_advice(message):
            marks = parse_mark_targets(message)
            opponent_unums = [marks.get(unum, 0) for unum in range(1, TEAM_SIZE + 1)]
            for state in self.decision_states:
                set_distribution_rules(state.memory.distribution_rules, advice)
                set_marks(state.hints, opponent_unums, self.team.config.live.mark_bonus)

    def _add_hooks(self, index: int, unum: int, is_goalie: bool) -> None:
        if classes := list_player_classes(self.team, unum, is_goalie):
            has_options = any(SEARCH_HOOK_NAMES.intersection(list_overridden_hooks(cls)) for cls in classes)
            hooks = self._hooks[index] = PlayerHooks(self.create_view(index, has_options))
            for agent_class in classes:
                self._error_handler.call_function(
                    partial(hooks.add_class, agent_class), partial(self._format_agent_label, index)
                )
            state = self.decision_states[index]
            state.has_home_hook = HOME_HOOK_NAME in hooks.by_name and not is_goalie
            state.has_evaluator = EVALUATOR_HOOK_NAME in hooks.by_name
            self._evaluator_inputs[index] = self.worlds[index], state.config.field_evaluator

    def _call_stage_hooks(self) -> None:
        """Call the hook of each agent that `decide_intents` has paused."""
        home_shifts = self._scratches["home_shift"]
        for index, stage in enumerate(self._scratches["stage"].tolist()):
            if stage == HOME_POSITION:
                home_shifts[index] = 0j
                if hook := self._hooks[index].find_hook(HOME_HOOK_NAME):
                    self._call_guarded(index, self._call_home_hook, hook)
            elif stage != COMPLETE:
                start = 0 if stage == FIRST_CANDIDATES else self._evaluated_counts[index]
                end = self._evaluated_counts[index] = self._scratches["feasible_count"].item(index)
                if end > start and (hook := self._hooks[index].find_hook(EVALUATOR_HOOK_NAME)):
                    self._call_guarded(
                        index, partial(self._call_evaluator, self._candidate_lists[index, start:end]), hook
                    )

    def _call_guarded(self, index: int, call_hook: Callable[[int, Hook], None], hook: Hook) -> None:
        self._error_handler.call_function(partial(call_hook, index, hook), partial(self._format_agent_label, index))

    def _call_decision_hook(self, index: int, hook: Hook) -> None:
        self.override_decision(index, hook(), f"the result of {hook.__qualname__}")

    def _call_home_hook(self, index: int, hook: Hook) -> None:
        position = hook()
        if not (isinstance(position, Complex) and cmath.isfinite(position)):
            raise ValueError(f"the result of {hook.__qualname__} must be a finite point, got {position!r}")
        self._scratches["home_shift"][index] = complex(position) - self._hooks[index].view.place

    def _call_evaluator(self, candidates: Column, index: int, hook: Hook) -> None:
        values = hook(CandidateBatch(*self._evaluator_inputs[index], candidates))
        set_state_values(candidates, values, f"the result of {hook.__qualname__}")

    def _format_agent_label(self, index: int) -> str:
        return f"Cycle {self.percepts[index].time}: {self.team.name} {self.percepts[index].number}"
