"""The world model and player positions after lost commands, collisions and kick-offs."""

import pytest

from soccerteam.agents.team import Team
from soccerteam.core.records import as_numpy
from soccerteam.game.modes import Mode
from soccerteam.matches.in_process import Match
from soccerteam.protocol.command import BodyCommandType, clear_command
from soccerteam.training.drills.scene_match import STRIKER, SceneMatch


def test_command_counters_detect_a_lost_command():
    match = SceneMatch(Team(), Team(), 1)
    match.set_scene(20 + 0j, {STRIKER: 0j})
    agents, player = match.left.agents, match.state.players[STRIKER]
    command = agents.commands[STRIKER]
    clear_command(command)
    match.step_simulator()  # the simulator receives no command
    command.action, command.direction = BodyCommandType.TURN, 90.0  # the agent records a turn as sent
    agents.percepts[STRIKER].sight.is_current = False
    agents.think()
    assert agents.worlds[STRIKER].me.pose.body == pytest.approx(player.body, abs=1)


def test_ball_track_reflects_a_collision_within_one_cycle():
    match = SceneMatch(Team(), Team(), 1)
    match.set_scene(4 + 0j, {STRIKER: 0j})
    match.state.ball.vel, agents = -1.1, match.left.agents
    for _ in range(6):
        agents.commands[STRIKER].action = BodyCommandType.NONE
        next(match.run_cycles(1))
        if agents.percepts[STRIKER].body.collided_with_ball:
            break
    assert match.state.ball.vel.real > 0
    assert agents.worlds[STRIKER].ball.vel == pytest.approx(match.state.ball.vel, abs=0.1)


def test_both_teams_return_to_their_own_half_before_every_kick_off():
    match, kick_off_causes = Match(Team(baseline=True), Team(), 2, {"half_time": 40, "nr_extra_halfs": 0}), set()
    positions = as_numpy(match.state.players)["motion"]["pos"]
    while not match.is_over:
        previous_mode, previous_x = match.mode, positions.real.copy()  # before the referee can move a player
        match.run_cycle()
        if match.mode == Mode.KICK_OFF != previous_mode:
            kick_off_causes.add((previous_mode, match.state.time > 1))
            assert previous_x[:11].max() < 0 < previous_x[11:].min()
    assert kick_off_causes == {(Mode.BEFORE_KICK_OFF, False), (Mode.BEFORE_KICK_OFF, True), (Mode.GOAL, True)}
