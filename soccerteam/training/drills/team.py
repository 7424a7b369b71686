"""Drills for all 22 players. Each is an infinite generator of one value per trial.

A drill's docstring is its user-visible description.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from soccerteam.agents.team import Team
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import LEFT, RIGHT, Mode, is_restart
from soccerteam.game.offside import compute_offside_line
from soccerteam.game.params import get_half_cycles
from soccerteam.game.pitch import OUR_GOAL, TEAM_SIZE, is_in_our_penalty_area, is_on_pitch
from soccerteam.matches.in_process import FULL_TIME_PARAMS
from soccerteam.protocol.command import BodyCommandType
from soccerteam.protocol.frame import NO_PLAYER
from soccerteam.skills.intent import IntentType
from soccerteam.training.drills.match import DrillMatch
from soccerteam.training.drills.scene_match import SceneMatch
from soccerteam.training.drills.skills import TrialValues
from soccerteam.training.reference_value import compute_reference_value
from soccerteam.world.world_model import NO_PLAYER_INDEX, WorldModel

EPISODE_CYCLES = 150  # cycles
SAMPLE_INTERVAL = 25  # cycles; reduces the correlation between samples
SET_PLAY_SCENES = (
    (Mode.KICK_IN, -20 - 34j),
    (Mode.KICK_IN, 30 + 34j),
    (Mode.CORNER_KICK, 51.5 - 33j),
    (Mode.GOAL_KICK, -47 + 9.16j),
    (Mode.FREE_KICK, -10 + 5j),
    (Mode.INDIRECT_FREE_KICK, 30 - 10j),
)


def _generate_open_play(team: Team, opponent: Team, seed: int, interval: int = 1) -> Iterator[SceneMatch]:
    match = SceneMatch(team, opponent, seed)
    for attacking_side in itertools.cycle((LEFT, RIGHT)):
        match.start_episode(attacking_side)
        yield from (match for cycle in match.run_open_play(EPISODE_CYCLES) if cycle % interval == 0)


def _generate_passes(team: Team, opponent: Team, seed: int) -> Iterator[tuple[SceneMatch, WorldModel, int]]:
    """Yield (match, passer's world model, receiver index) whenever a left player is about to release a pass."""
    for match in _generate_open_play(team, opponent, seed):
        agent_batch = match.left.agents
        for i in np.flatnonzero(as_numpy(agent_batch.commands)["action"] == BodyCommandType.KICK).tolist():
            intent = agent_batch.intents[i]
            if intent.intent_type == IntentType.KICK_NOW and intent.receiver not in (NO_PLAYER_INDEX, i):
                yield match, agent_batch.worlds[i], intent.receiver
                break


def _get_true_positions(match: SceneMatch) -> np.ndarray:
    return np.asarray(as_numpy(match.state.players)["motion"]["pos"])


def measure_localisation(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Error in a player's own position, in metres."""
    for match in _generate_open_play(team, opponent, seed, SAMPLE_INTERVAL):
        yield abs(
            as_numpy(match.left.agents.worlds)["me"]["pose"]["pos"] - _get_true_positions(match)[:TEAM_SIZE]
        ).mean()


def measure_ball_tracking(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Error in the velocity of a ball within 10 m, in metres a cycle."""
    for match in _generate_open_play(team, opponent, seed, 5):
        ball = match.state.ball
        is_near = abs(_get_true_positions(match)[:TEAM_SIZE] - ball.pos) < 10.0
        yield from abs(as_numpy(match.left.agents.worlds)["ball"]["vel"] - ball.vel)[is_near]


def measure_view_control(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Cycles since a passer last saw or heard of the receiver."""
    for _, world, receiver in _generate_passes(team, opponent, seed):
        yield world.players[receiver].age


def measure_offside_line(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Error in a passer's idea of the offside line, in metres."""
    for match, world, _ in _generate_passes(team, opponent, seed):
        second_last_x = np.sort(_get_true_positions(match)[TEAM_SIZE:].real)[-2]
        yield abs(world.offside_x - compute_offside_line(second_last_x, match.state.ball.pos.real))


def measure_passing(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of passes that a teammate plays next."""
    for match, world, _ in _generate_passes(team, opponent, seed):
        touches, passer = match.state.referee.touches, int(world.me.index)
        any(touches.last_toucher != passer for _ in match.run_open_play(50))
        yield (
            match.state.mode == Mode.PLAY_ON
            and touches.last_toucher not in (passer, NO_PLAYER)
            and touches.last_toucher < TEAM_SIZE
        )


def measure_communication(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Cycles from a pass until its receiver goes for it, up to 10."""
    for match, _, receiver in _generate_passes(team, opponent, seed):
        intent = match.left.agents.intents[receiver]
        yield next(
            (cycle for cycle in match.run_cycles(10) if intent.intent_type not in (IntentType.RUN, IntentType.FACE)), 10
        )


def measure_unmarking(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Teammates to whom the holder sees a pass with a chance of 90% or more."""
    for match in _generate_open_play(team, opponent, seed):
        for i, decision_state in enumerate(match.left.agents.decision_states):
            decision_state.tracing = True
            if decision_state.memory.hold_start_cycle == match.left.agents.worlds[i].cycle:
                yield (
                    np.delete(as_numpy(decision_state.scratch.best_by_category)["probability"][:TEAM_SIZE], i) >= 0.9
                ).sum()


def measure_formation(team: Team, opponent: Team, seed: int) -> TrialValues:
    """The widest gap between neighbours in the back line while they have the ball, in metres."""
    for match in _generate_open_play(team, opponent, seed, SAMPLE_INTERVAL):
        back_count = match.left.agents.decision_states[0].scratch.distribution_rule.back
        if match.possession == RIGHT and back_count > 1:
            yield np.diff(np.sort(_get_true_positions(match)[1 : 1 + back_count].imag)).max()


def measure_marking(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Attackers within 20 m of our goal with no defender within 3 m, while they have the ball within 30 m of it."""
    for match in _generate_open_play(team, opponent, seed, 5):
        our_positions, their_positions = _get_true_positions(match)[1:TEAM_SIZE], _get_true_positions(match)[TEAM_SIZE:]
        if match.possession == RIGHT and abs(match.state.ball.pos - OUR_GOAL) < 30.0:
            yield (
                (abs(their_positions - OUR_GOAL) < 20.0)
                & (abs(their_positions[:, None] - our_positions).min(axis=1) > 3.0)
            ).sum()


def measure_tackling(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of tackles after which the ball is ours 20 cycles later."""
    for match in _generate_open_play(team, opponent, seed):
        if (as_numpy(match.left.agents.commands)["action"] == BodyCommandType.TACKLE).any():
            sum(match.run_open_play(20))
            yield match.possession == LEFT


def measure_pressing(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Cycles until we win the ball back, up to 150."""
    match = SceneMatch(team, opponent, seed)
    while True:
        match.start_episode(RIGHT)
        yield next((cycle for cycle in match.run_cycles(EPISODE_CYCLES) if match.possession == LEFT), EPISODE_CYCLES)


def measure_attack(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of possessions that take the ball into their penalty area within 150 cycles."""
    match = SceneMatch(team, opponent, seed)
    while True:
        match.start_episode(LEFT)
        ball = match.state.ball
        entries = (
            is_in_our_penalty_area(-ball.pos, 0.0) and is_on_pitch(ball.pos, 0.0)
            for _ in match.run_cycles(EPISODE_CYCLES)
        )
        yield any(entered and match.possession == LEFT for entered in entries)


def measure_set_plays(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of restarts that are taken in time, with the ball still ours 30 cycles later."""
    match = SceneMatch(team, opponent, seed)
    for mode, ball_pos in itertools.cycle(SET_PLAY_SCENES):
        match.set_scene(ball_pos, match.sample_formation_positions(0.9 * ball_pos, LEFT), mode, LEFT)
        taken = any(
            not is_restart(match.state.mode) for _ in match.run_cycles(match.state.game.params.drop_ball_time - 1)
        )
        sum(match.run_open_play(30))
        yield taken and match.possession == LEFT


def measure_episodes(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Goals won in 200 cycles from a random scene. If none falls, what the ball is then worth to its owner."""
    match = SceneMatch(team, opponent, seed)
    for attacking_side in itertools.cycle((LEFT, RIGHT)):
        match.start_episode(attacking_side)
        scored, owner_side = any(match.goal_difference for _ in match.run_cycles(200)), match.possession
        yield (
            match.goal_difference
            if scored
            else owner_side * float(compute_reference_value(match.state.ball.pos * owner_side))
        )


def measure_stamina(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of a player's stamina capacity spent in a half; 0 if exhausted before its last 100 cycles."""
    while True:
        seed += 1_000_003
        match = DrillMatch(team, opponent, seed, {**FULL_TIME_PARAMS, "nr_normal_halfs": 1})
        outfield = as_numpy(match.state.players)[1:TEAM_SIZE]
        check_time = get_half_cycles(match.state.game.params) - 100
        while not match.is_over:
            match.run_cycle()
            if match.state.time == check_time:
                has_full_recovery = outfield["recovery"] == 1.0
        yield from has_full_recovery * (1.0 - outfield["capacity"] / match.state.game.params.stamina_capacity)
