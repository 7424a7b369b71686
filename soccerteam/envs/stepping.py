"""The kernel that steps, resets and observes a range of games."""

import numba

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.envs.cycle import advance_game, choose_commands
from soccerteam.envs.events import judge_cycle
from soccerteam.envs.records import Buffers, Control, Event, Games, Rules, Start, Strategy
from soccerteam.game.geometry import get_angle
from soccerteam.matches.initial_beliefs import initialise_beliefs
from soccerteam.models.policy.absence import remove_absent_tracks
from soccerteam.models.policy.actions import write_action_mask
from soccerteam.models.policy.features import write_observation
from soccerteam.simulator.state import MovableObject, SimulatorState, draw_uniform


@kernel
def step_games(
    games: Games,
    rule_array: Array[Rules],
    strategy: Strategy,
    buffers: Buffers,
    is_reset_only: bool,
    first_game: int,
    end_game: int,
) -> None:
    """Reset each game from `first_game` to `end_game` that has ended. Unless `is_reset_only`, step the others."""
    rules = rule_array[0]
    for game in range(first_game, end_game):
        state, has_ended = games.states[game], buffers.endings[game] != Event.NONE.value
        previous_mode, previous_ball = state.mode, state.ball.pos
        if has_ended:
            _reset_game(games, game, rules)
        elif is_reset_only:
            continue
        else:
            choose_commands(games, game, rules, strategy, buffers)
        advance_game(games, game, rules)  # after a reset, a cycle without commands produces the first percepts
        if has_ended:
            buffers.rewards[game], buffers.endings[game] = 0.0, Event.NONE.value
        else:
            reward, ending = judge_cycle(state, rules, games.episodes[game], previous_mode, previous_ball)
            buffers.rewards[game], buffers.endings[game] = reward, ending
        for i in range(rules.actor_count):
            row = game * rules.participant_count + i
            world, slots = games.worlds[row], games.slots[row]
            write_observation(world, rules.participants[i].present_mask, slots, buffers.observations[game, i])
            write_action_mask(world, slots, rules.uses_skills, buffers.masks[game, i])


if not numba.config.DISABLE_JIT:
    step_games.targetoptions["nogil"] = True  # type: ignore[attr-defined]


@kernel
def _reset_game(games: Games, game: int, rules: Rules) -> None:
    """Copy the template to `game`, except for its random state, then place the objects and initialise the beliefs."""
    template, count, state = len(games.states) - 1, rules.participant_count, games.states[game]
    random_word = state.random[0]
    games.states[game], games.episodes[game] = games.states[template], games.episodes[template]
    state.random[0] = random_word
    _sample_start(state, rules.ball, state.ball)
    state.ball_before = state.ball.pos
    for i in range(count):
        start, player = rules.participants[i].start, state.players[rules.participants[i].index]
        _sample_start(state, start, player.motion)
        if start.faces_ball:
            player.body = player.next_body = get_angle(state.ball.pos - player.motion.pos)
    for i in range(count):
        participant, row, source = rules.participants[i], game * count + i, template * count + i
        games.worlds[row], games.skill_states[row] = games.worlds[source], games.skill_states[source]
        games.commands[row], games.intents[row] = games.commands[source], games.intents[source]
        if participant.control == Control.TEAM:
            games.decision_states[row] = games.decision_states[source]
        if participant.has_belief:
            games.percepts[row] = games.percepts[source]
            initialise_beliefs(games.states[game : game + 1], games.worlds[row : row + 1])
        remove_absent_tracks(games.worlds[row], participant.present_mask)


@kernel
def _sample_start(state: SimulatorState, start: Start, motion: MovableObject) -> None:
    size = start.high - start.low
    offset = complex(size.real * draw_uniform(state), size.imag * draw_uniform(state))
    motion.pos, motion.vel = start.low + offset + (state.ball.pos if start.is_relative else 0j), start.vel
