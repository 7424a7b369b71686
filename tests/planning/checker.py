"""An independent plain-Python implementation of the thesis's criteria and the laws of the game."""

from soccerteam.game.modes import Mode
from soccerteam.knowledge.plan import Strategy

GOAL_X = 52.5
MAX_RUN, MAX_KICK = 24.0, 39.0
ROUNDING_TOLERANCE = 0.02  # positions are stored in centimetres
RANGES = dict(zip(Strategy, (1, 24, 35, 10, 1, 6, 24, 1, 2), strict=True))


def find_failed_checks(plan, steps):
    """Return the names of the criteria and rules that `plan` and its `steps` violate."""
    checks, before = [], plan.start
    for step_index, step in enumerate(steps):
        checks += _check_criteria(plan.mode, before, step.result)
        checks += _check_ball_rules(plan.mode if step_index == 0 else Mode.PLAY_ON, before, step)
        for slot in range(22):
            checks += _check_player_rules(slot, before, step)
        before = step.result
    progress = abs(GOAL_X - plan.start.ball) - abs(GOAL_X - before.ball)
    shot = before.holder == -1
    checks += [("distanceTeamGoal", shot or (progress >= 18 - 1e-9 and plan.mode != Mode.PENALTY_READY))]
    checks += [("three steps", len(steps) == 3)]
    return {name for name, passed in checks if not passed}


def _check_criteria(mode, before, after):
    ball, players = complex(after.ball), after.players.tolist()
    yield "moveInField", all(abs(point.real) <= GOAL_X and abs(point.imag) <= 34 for point in [ball, *players])
    for keeper, goal in [(11, GOAL_X)] if mode == Mode.PENALTY_READY else [(0, -GOAL_X), (11, GOAL_X)]:
        keeper_offset, distance = players[keeper] - goal, abs(ball - goal) + 1e-9
        within = abs(keeper_offset.real) <= 0.16 * distance and abs(keeper_offset.imag) <= 0.10 * distance
        yield "focusBall", within or keeper == before.holder
    if mode == Mode.PENALTY_READY:
        yield "waiting", all(players[slot] == before.players[slot] for slot in range(22) if slot not in (10, 11))
        return
    attackers, defenders = players[1:11], players[12:]
    yield "densityAroundBall", sum(sorted(abs(player - ball) for player in attackers)[1:]) <= 4 * 20 + 5 * 40 + 1e-9
    yield (
        "coverClosest",
        sum(min(abs(defender - attacker) for attacker in attackers) for defender in defenders) / 10 <= 5 + 1e-9,
    )


def _check_ball_rules(mode, before, step):
    move, after = step.moves[before.holder], step.result
    if move.strategy == Strategy.PASS:
        offside_x = max(0, before.ball.real, sorted(player.real for player in before.players[11:])[-2])
        exempt = mode in (Mode.KICK_IN, Mode.CORNER_KICK, Mode.GOAL_KICK)
        yield "offside", exempt or before.players[move.subject].real <= offside_x
        yield (
            "pass",
            abs(after.ball - before.ball - move.offset) < ROUNDING_TOLERANCE
            and abs(move.offset) <= MAX_KICK + ROUNDING_TOLERANCE,
        )
        yield "receiver", after.holder == move.subject != before.holder
    elif move.strategy == Strategy.SHOOT_GOAL:
        yield "shoot area", before.ball.real >= GOAL_X - 20 and abs(before.ball.imag) <= 20
        yield "on target", after.ball.real == GOAL_X and abs(after.ball.imag) < 7.01 and after.holder == -1
    else:
        yield "second touch", mode in (Mode.PLAY_ON, Mode.PENALTY_READY) and after.holder == before.holder
        if move.strategy == Strategy.CARRY_BALL:
            yield "carry", before.holder == 0 and after.ball.real <= -36 and abs(after.ball.imag) <= 20.16
    yield "possession", after.holder == -1 or abs(after.players[after.holder] - after.ball) < ROUNDING_TOLERANCE


def _check_player_rules(slot, before, step):
    move, start, end = step.moves[slot], complex(before.players[slot]), complex(step.result.players[slot])
    strategy, offset, ball = Strategy(move.strategy), complex(move.offset), complex(step.result.ball)
    yield "grid", offset.real.is_integer() and offset.imag.is_integer()
    yield "range", max(abs(offset.real), abs(offset.imag)) <= RANGES[strategy]
    yield "reach", abs(end - start) <= MAX_RUN + ROUNDING_TOLERANCE
    if strategy in (Strategy.PASS, Strategy.SHOOT_GOAL):
        yield "kicker", slot == before.holder and end == start
        return
    if strategy == Strategy.CATCH_BALL:
        yield "catch", slot == 11 and ball.real >= 36 and abs(ball.imag) <= 20.16 and abs(ball - end) <= 1.3 + 1e-9
    own_goal = -GOAL_X if slot < 11 else GOAL_X
    anchors = {
        Strategy.FOCUS_BALL: own_goal + 0.08 * (ball - own_goal),
        Strategy.CATCH_BALL: ball,
        Strategy.GET_BALL: ball,
        Strategy.COVER_CLOSEST: step.result.players[move.subject],
    }
    displacement = anchors.get(strategy, start) + offset - start
    expected = start + (displacement if abs(displacement) <= MAX_RUN else displacement * MAX_RUN / abs(displacement))
    received = slot == step.result.holder != before.holder  # a receiver's offset is rounded to the grid
    yield "result", abs(end - expected) <= (0.71 if received else ROUNDING_TOLERANCE)
