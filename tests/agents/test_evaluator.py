import copy
import pickle

import numpy as np
import pytest

from scene import decide_in_scene
from soccerteam.agents.agent import Agent, Player
from soccerteam.agents.evaluator import compile_evaluator
from soccerteam.agents.team import Team, load_plans
from soccerteam.core.errors import UserError
from soccerteam.matches.in_process import FULL_TIME_PARAMS, Match, simulate_match
from soccerteam.strategies.evaluation.field_evaluator import evaluate_state
from soccerteam.strategies.state import ActionKind

BALL = -9.5 + 0.2j


def call_built_in(world, config, candidate):
    if candidate.kind == ActionKind.SHOT:
        return candidate.state_value
    return evaluate_state(world, config, candidate.target, candidate.cycles)


class CompiledPlayer(Agent):
    evaluate_candidates = compile_evaluator(call_built_in)


class BatchPlayer(Agent):
    def evaluate_candidates(self, candidates):
        values = candidates.evaluate_states(candidates.target, candidates.cycles)
        return np.where(candidates.kind == ActionKind.SHOT, candidates.state_value, values)

    def get_home_position(self):
        return super().get_home_position()


def test_evaluator_that_calls_the_built_in_one_plays_the_default_match():
    plans, params = load_plans(None), {**FULL_TIME_PARAMS, "half_time": 40}
    teams = [Team(knowledge=plans, player=cls, keeper=cls) for cls in (Agent, CompiledPlayer, BatchPlayer)]
    expected, actual = simulate_match(teams[0], teams[0], 3, params), simulate_match(*teams[1:], 3, params)
    assert actual.failures == (0, 0)
    assert actual.log.frames.tobytes() == expected.log.frames.tobytes()


def test_compiled_evaluator_selects_the_action():
    class BackPasser(Player):
        evaluate_candidates = compile_evaluator(lambda world, config, candidate: 1.0 * (candidate.receiver == 2))

    assert decide_in_scene(6, BALL).create_view(0).suggestion.receiver != 2
    assert decide_in_scene(6, BALL, player=BackPasser).create_view(0).suggestion.receiver == 2


@pytest.mark.parametrize("kind", [ActionKind.SHOT, ActionKind.PASS, ActionKind.DRIBBLE, ActionKind.HOLD])
def test_evaluator_gets_every_feasible_candidate_once_and_selects_among_them(kind):
    targets = []

    class SingleKindPlayer(Player):
        def evaluate_candidates(self, candidates):
            targets.extend(candidates.target)
            return np.where(candidates.kind == kind, 100.0, -1.0)

    view = decide_in_scene(11, 40.5 + 0j, ours={11: 40, 10: 36 + 12j}, player=SingleKindPlayer).create_view(0)
    best_option = view.options[0]
    assert (best_option.kind, best_option.state_value) == (kind.name.lower(), 100)
    assert view.suggestion.target == best_option.target
    feasible = [option for option in view.options + view.rejected_options if option.rejection != "intercepted"]
    assert np.array_equal(np.sort(targets), np.sort([option.target for option in feasible]))


@pytest.mark.parametrize(
    ("evaluate", "message"),
    [
        (lambda candidates: 1 / 0, "ZeroDivisionError"),
        (lambda candidates: None, "one real number for each of the"),
        (lambda candidates: candidates.target, "dtype complex128"),
        (lambda candidates: candidates.state_value * np.nan, "is nan for the candidate with target"),
        (lambda candidates: candidates.evaluate_states(np.inf, 1), "points must be finite"),
    ],
)
def test_failing_evaluator_is_reported_and_the_built_in_values_apply(evaluate, message, caplog):
    class FailingPlayer(Player):
        def evaluate_candidates(self, candidates):
            return evaluate(candidates)

    batch = decide_in_scene(6, BALL, player=FailingPlayer)
    assert batch.error_count == 2 and message in caplog.text
    assert batch.commands[0] == decide_in_scene(6, BALL).commands[0]


def test_compiled_evaluator_is_checked_for_types_and_bounds(caplog):
    with pytest.raises(UserError, match=r"(?s)cannot compile .*<lambda>.*worth"):
        compile_evaluator(lambda world, config, candidate: candidate.worth)

    class OutOfBoundsPlayer(Player):
        evaluate_candidates = compile_evaluator(lambda world, config, candidate: world.players[world.time + 30].body)

    assert decide_in_scene(6, BALL, player=OutOfBoundsPlayer).error_count == 2
    assert "IndexError" in caplog.text


def test_copied_and_pickled_matches_keep_their_evaluators():
    match = Match(Team(player=CompiledPlayer), Team(player=BatchPlayer), seed=1)
    for _ in range(40):
        match.run_cycle()
    matches = [match, copy.deepcopy(match), pickle.loads(pickle.dumps(match))]
    for duplicate in matches * 100:
        duplicate.run_cycle()
    assert (
        len({(duplicate.frames.tobytes(), duplicate.left.failures, duplicate.right.failures) for duplicate in matches})
        == 1
    )
