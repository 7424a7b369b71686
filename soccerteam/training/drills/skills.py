"""Drills for one or two players. Each is an infinite generator of one value per trial.

A drill's docstring is its user-visible description.
"""

import dataclasses
from collections.abc import Callable, Iterator

from soccerteam.agents import intents
from soccerteam.agents.agent import Decision, Player
from soccerteam.agents.team import Team
from soccerteam.core.records import new
from soccerteam.game.geometry import get_angle
from soccerteam.game.modes import LEFT, RIGHT
from soccerteam.game.pitch import GOAL_HALF_WIDTH, OUR_GOAL, THEIR_GOAL
from soccerteam.skills.intercept import predict_self_intercept
from soccerteam.training.drills.match import DrillMatch
from soccerteam.training.drills.scene_match import KEEPER, STRIKER, THEIR_KEEPER, THEIR_STRIKER, SceneMatch
from soccerteam.world.intercept_table import update_intercept_table
from soccerteam.world.world_model import WorldModel

TrialValues = Iterator[float]


def _with_fixed_intent(team: Team, create_intent: Callable[[], Decision]) -> Team:
    class FixedIntentPlayer(Player):
        def on_ball(self) -> Decision:
            return create_intent()

        def off_ball(self) -> Decision:
            return create_intent()

    return dataclasses.replace(team, player=FixedIntentPlayer, restricted_classes=())


def _compute_ideal_intercept_step(match: SceneMatch) -> int:
    """Return the intercept step that the striker's search finds given the true state."""
    world, state = new(WorldModel, me=match.left.agents.worlds[STRIKER].me), match.state
    player = state.players[STRIKER]
    world.game, world.ball.pos, world.ball.vel = state.game, state.ball.pos, state.ball.vel
    world.me.pose.pos, world.me.pose.body, world.me.vel = player.motion.pos, player.body, player.motion.vel
    update_intercept_table(world)
    return predict_self_intercept(world)[0]


def measure_intercept(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of passing balls that are met within one cycle of a search with perfect information."""
    match = SceneMatch(_with_fixed_intent(team, intents.intercept), opponent, seed)
    while True:
        ball = match.sample_direction() * match.random.uniform(5.0, 15.0)
        match.set_scene(ball, {STRIKER: 0j})
        to_target = match.sample_point(-6 - 6j, 6 + 6j) - ball
        match.state.ball.vel = to_target / abs(to_target) * match.random.uniform(0.5, 2.0)
        # A player cannot react before observing the ball's movement.
        next(match.run_cycles(1))
        ideal_step = _compute_ideal_intercept_step(match)
        yield any(match.has_ball(STRIKER) for _ in match.run_open_play(ideal_step + 1))


def measure_kick(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of balls that leave at 2.7 m a cycle or more, within three kicks and 3 degrees."""
    target = 0j
    match = SceneMatch(_with_fixed_intent(team, lambda: intents.kick_to(target, 3.0)), opponent, seed)
    while True:
        target = 30.0 * match.sample_direction()
        match.set_scene(0j, {STRIKER: match.sample_direction() * match.random.uniform(0.45, 0.9)})
        ball, decay = match.state.ball, match.state.game.params.ball_decay
        reached_speed = any(abs(ball.vel) >= 2.7 * decay for _ in match.run_cycles(3))
        yield reached_speed and abs(get_angle(ball.vel / (target - ball.pos + ball.vel / decay))) <= 3.0


def measure_dribble(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Metres a cycle with the ball, over 40 m and unopposed."""
    match = SceneMatch(team, opponent, seed)
    while True:
        start = match.sample_point(-10 - 10j, -5 + 10j)
        match.set_scene(start, {STRIKER: start - 0.7})
        cycles = next((cycle for cycle in match.run_cycles(100) if abs(match.state.ball.pos - start) >= 40.0), 100)
        yield abs(match.state.ball.pos - start) / cycles


def measure_holding(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Cycles, up to 50, for which the ball is shielded from one opponent."""
    match = SceneMatch(_with_fixed_intent(team, intents.hold), opponent, seed)
    while True:
        match.set_scene(0j, {STRIKER: 0.6 * match.sample_direction(), THEIR_STRIKER: 5.0 * match.sample_direction()})
        yield next((cycle for cycle in match.run_cycles(50) if match.possession == RIGHT), 50)


def measure_shooting(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of chances scored within 15 cycles, from inside the penalty area with only the goalkeeper to beat."""
    match = SceneMatch(team, opponent, seed)
    while True:
        ball = match.sample_point(36 - 16j, 46 + 16j)
        keeper_pos = THEIR_GOAL + 3.0 * (ball - THEIR_GOAL) / abs(ball - THEIR_GOAL)
        match.set_scene(ball, {STRIKER: ball - 0.7, THEIR_KEEPER: keeper_pos})
        yield sum(1 for _ in match.run_open_play(15)) < 15 and match.goal_difference > 0


def measure_goalkeeper(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of hard shots on target that are saved, from 12 to 22 m."""
    match = SceneMatch(team, opponent, seed)
    while True:
        ball = OUR_GOAL + match.random.uniform(12.0, 22.0) * match.sample_direction() ** 0.3
        match.set_scene(ball, {KEEPER: OUR_GOAL + 3.0})
        # The goalkeeper positions itself, while an opponent at the ball keeps it from intercepting.
        for _ in match.run_cycles(12):
            match.state.players[THEIR_STRIKER].motion.pos = ball + 0.6
        to_target = OUR_GOAL + 1j * match.random.uniform(-1.0, 1.0) * (GOAL_HALF_WIDTH - 0.5) - ball
        match.state.ball.vel = 2.7 * to_target / abs(to_target)
        sum(match.run_open_play(20))
        yield match.goal_difference == 0


def measure_blocking(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of duels in which a lone defender wins the ball, or keeps it out of the penalty area for 50 cycles."""
    match, defender = SceneMatch(team, opponent, seed), 1
    while True:
        ball = match.sample_point(-15 - 20j, -5 + 20j)
        match.set_scene(ball, {defender: ball + match.sample_point(-12 - 6j, -6 + 6j), THEIR_STRIKER: ball + 0.7})
        for _ in match.run_open_play(50):
            if match.possession == LEFT or match.state.ball.pos.real < -36.0:
                break
        yield match.possession == LEFT or match.state.ball.pos.real >= -36.0


def measure_shootout(team: Team, opponent: Team, seed: int) -> TrialValues:
    """Share of shoot-out attempts that go our way: ours scored, and theirs not."""
    while True:
        seed += 1_000_003
        match = DrillMatch(team, opponent, seed, {"half_time": 1, "nr_normal_halfs": 1, "nr_extra_halfs": 0})
        left, right, previous = match.state.left, match.state.right, (0, 0)
        while not match.is_over:
            match.run_cycle()
            # Read the score: after the deciding attempt, the play mode may already be time_over.
            won, lost = left.shootout_goals + right.shootout_misses, left.shootout_misses + right.shootout_goals
            if (won, lost) != previous:
                yield won > previous[0]
                match.begin_scene()
                previous = won, lost
