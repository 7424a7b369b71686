"""Converting a scenario to the kernels' rules, and to the state from which every episode starts."""

from pathlib import Path
from typing import Any

import numpy as np

from soccerteam.agents.batch import AgentBatch
from soccerteam.agents.team import Team
from soccerteam.core.errors import UserError
from soccerteam.core.records import Array, allocate, as_numpy, assign, get_dtype, get_field_names, new
from soccerteam.envs.records import Control, Episode, Event, Games, Rules, Start, Strategy
from soccerteam.envs.scenario import POLICY_SUFFIX, Area, PlayerEntry, Scenario
from soccerteam.envs.true_state import to_world_index
from soccerteam.game.modes import LEFT, NEUTRAL, RIGHT, Mode, is_restart
from soccerteam.game.option_ranges import check_server_options
from soccerteam.game.params import Game, ServerParams
from soccerteam.game.pitch import TEAM_SIZE
from soccerteam.matches.entrants import read_team
from soccerteam.matches.in_process import FULL_TIME_PARAMS
from soccerteam.matches.scenario import set_up_scene
from soccerteam.models.policy.features import Slots
from soccerteam.models.policy.network import Layout
from soccerteam.protocol.frame import Frame, PlayerStatus
from soccerteam.protocol.gamelog import read_log
from soccerteam.simulator import setup
from soccerteam.simulator.state import SimulatorState, get_player_side
from soccerteam.strategies.state import Candidate

INITIAL_POSE = {"is_valid": True, "cov_xx": 0.01, "cov_yy": 0.01, "cov_aa": 0.25}  # variances in m² and degrees²


def list_participants(scenario: Scenario) -> list[tuple[int, PlayerEntry, str]]:
    """Return `scenario.list_players()` in the order of the kernels: learners, then policies, then the others."""
    return sorted(scenario.list_players(), key=lambda player: (player[2] != "learner", not _is_actor(player[2])))


def create_layout(scenario: Scenario) -> Layout:
    """Return the layout that has a slot for every teammate and opponent of every learner or policy."""
    players = scenario.list_players()
    indices = [index for index, _, _ in players]
    side_counts = [sum(index // TEAM_SIZE == team_index for index in indices) for team_index in range(2)]
    actor_teams = {index // TEAM_SIZE for index, _, control in players if _is_actor(control)}
    return Layout(
        observations=scenario.observations,
        actions=scenario.actions,
        teammate_count=max(side_counts[team_index] for team_index in actor_teams) - 1,
        opponent_count=max(side_counts[1 - team_index] for team_index in actor_teams),
        has_goalie_slot=any((1 - team_index) * TEAM_SIZE in indices for team_index in actor_teams),
    )


def create_games(scenario: Scenario, game_count: int) -> tuple[Games, Array[Rules], Strategy]:
    """Return `game_count` games and their template, the rules as an array of one, and the team's strategy."""
    rule_array, team = _create_rules(scenario), _load_team(scenario.team)
    rules, states = rule_array[0], _create_state(scenario, rule_array[0])
    participants = rules.participants[: rules.participant_count]
    batches = [create_agent(team, participant.index, states[0].game) for participant in participants]
    slots = allocate(Slots, 1)
    slots[0] = create_layout(scenario).create_slots()
    agent_arrays = zip(*([*batch.list_mutable_arrays(), slots] for batch in batches), strict=True)
    columns = [[states], [allocate(Episode, 1)], *agent_arrays]
    games = Games(*(_repeat_records(column, game_count + 1) for column in columns))
    candidate_lists: Any = np.zeros((1, 0), get_dtype(Candidate))
    return games, rule_array, Strategy(candidate_lists, batches[0].plan_arrays)


def _is_actor(control: str) -> bool:
    return control == "learner" or control.endswith(POLICY_SUFFIX)


def _repeat_records(arrays: Any, count: int) -> Any:
    """Concatenate `arrays`, `count` times. numpy copies bytes far faster than records."""
    return np.tile(np.concatenate([array.view(np.uint8) for array in arrays]), count).view(arrays[0].dtype)


def _load_team(specification: str) -> Team:
    team = read_team(specification)
    live_features = [name for name in ("scouting", "routes", "repair") if getattr(team.config.live, name)]
    has_classes = team.list_agent_classes() != team.copy_without_hooks().list_agent_classes()
    if live_features or has_classes or team.config.controllers or team.baseline:
        raise UserError(
            f"`team` is {specification!r}, but only a configuration, plans and formations apply in an environment: "
            "no class, evolved controller or live evolution. For the baseline, use the control `baseline`"
        )
    return team


def _set_area(start: Start, area: Area) -> None:
    start.low, start.high = area.get_corners()


def _create_rules(scenario: Scenario) -> Array[Rules]:
    rule_array, players = allocate(Rules, 1), list_participants(scenario)
    rules = rule_array[0]
    rules.participant_count, rules.actor_count = len(players), sum(_is_actor(control) for _, _, control in players)
    for participant, (index, entry, control) in zip(rules.participants, players, strict=False):
        participant.index = index
        participant.control = Control.LEARNER if _is_actor(control) else Control[control.upper()]
        participant.has_belief = scenario.observations == "belief" or not _is_actor(control)
        participant.present_mask = sum(1 << to_world_index(other, get_player_side(index)) for other, _, _ in players)
        participant.start.is_relative = entry.relative_to_ball
        _set_area(participant.start, entry)
    _set_area(rules.ball, scenario.ball)
    _set_area(rules.region, scenario.region or Area())
    rules.has_region, rules.uses_skills = scenario.region is not None, scenario.actions == "skills"
    rules.capture_cycles, rules.max_cycles = scenario.capture_cycles, scenario.max_cycles or 0
    rules.ending_mask = sum(1 << Event[name.upper()] for name in set(scenario.endings))
    rules.cycle_reward, rules.progress_reward = scenario.rewards.cycle, scenario.rewards.ball_progress
    for event in range(Event.GOAL, Event.FULL_TIME):
        rules.event_rewards[event] = getattr(scenario.rewards, Event(event).name.lower())
    return rule_array


def _create_state(scenario: Scenario, rules: Rules) -> Array[SimulatorState]:
    """Return the template's simulator state. With `scenario.log`, also set the starts in `rules`."""
    if unknown := set(scenario.server) - set(get_field_names(ServerParams)):
        raise UserError(f"`server` has the unknown parameter {', '.join(sorted(unknown))}")
    game, params = new(Game), FULL_TIME_PARAMS | scenario.server
    check_server_options(params)
    assign(game.params, params)
    states = setup.create_state(game, seed=0)
    for participant in rules.participants[: rules.participant_count]:
        setup.add_player(states[0], participant.index, goalie=participant.index % TEAM_SIZE == 0)
        player = states[0].players[participant.index]
        player.since_sight = player.view_width - 1  # the first cycle has a see message
    mode, side = Mode[scenario.mode.upper()], LEFT if scenario.mode_side == "left" else RIGHT
    frame = None if scenario.log is None else _read_frame(Path(scenario.log), scenario.log_cycle)
    if frame is not None:
        mode, side = Mode(frame.mode), frame.side
    set_up_scene(states, rules.ball.low, {}, mode, NEUTRAL if mode == Mode.PLAY_ON else side)
    if frame is not None:
        _copy_frame(frame, states[0], rules)
    return states


def _read_frame(path: Path, cycle: int) -> Frame:
    frames = read_log(path).frames
    for index in np.flatnonzero(as_numpy(frames)["time"] == cycle).tolist():
        frame: Frame = frames[index]
        if frame.mode == Mode.PLAY_ON or is_restart(frame.mode):
            return frame
    raise UserError(f"{path} has no frame in play_on or a restart at `log_cycle` {cycle}; it ends at {frames[-1].time}")


def _copy_frame(frame: Frame, state: SimulatorState, rules: Rules) -> None:
    rules.ball = new(Start, low=frame.ball_pos, high=frame.ball_pos, vel=frame.ball_vel)
    for participant in rules.participants[: rules.participant_count]:
        source, player = frame.players[participant.index], state.players[participant.index]
        if not source.status & PlayerStatus.PRESENT:
            raise UserError(f"{format_player_name(participant.index)} is not on the pitch at `log_cycle` {frame.time}")
        participant.start = new(Start, low=source.pos, high=source.pos, vel=source.vel, faces_ball=False)
        player.body = player.next_body = source.body
        player.stamina = source.stamina or player.stamina  # 0 in a log format without stamina


def format_player_name(index: int) -> str:
    """Return the name, such as left_11, of the simulator's player at `index`."""
    return f"{'left' if index < TEAM_SIZE else 'right'}_{index % TEAM_SIZE + 1}"


def create_agent(team: Team, index: int, game: Game) -> AgentBatch:
    """Return a batch with only the agent of the simulator's player at `index`, who counts as localised."""
    side, own_index = get_player_side(index), int(index) % TEAM_SIZE
    batch = AgentBatch(team, side, [own_index + 1], goalie_unum=1)
    me = {"index": own_index, "player_type": game.types[0], "pose": INITIAL_POSE}
    assign(batch.worlds[0], {"game": game, "frame_sign": side, "me": me})
    return batch
