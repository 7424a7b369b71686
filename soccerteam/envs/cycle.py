"""The simulator's and the agents' part of a cycle, for the participants of one game."""

from cevop.jit import kernel
from soccerteam.envs.records import Buffers, Control, Games, Rules, Strategy
from soccerteam.envs.scripts import decide_chaser, decide_passer
from soccerteam.envs.true_state import copy_true_state
from soccerteam.game.modes import Mode
from soccerteam.matches.in_process import LINE_UP_CYCLES
from soccerteam.models.policy.absence import remove_absent_tracks
from soccerteam.models.policy.actions import apply_action
from soccerteam.protocol.percept import apply_referee_message
from soccerteam.simulator.actions import execute_command
from soccerteam.simulator.referee.clock import start_period
from soccerteam.simulator.sensors import fill_percept
from soccerteam.simulator.state import draw_uniform, is_playing
from soccerteam.simulator.step import simulate_step
from soccerteam.skills.execution import execute_intents
from soccerteam.strategies.baseline import decide_baseline_intents
from soccerteam.strategies.decide import decide_intents
from soccerteam.world.intercept_table import update_intercept_table
from soccerteam.world.perception import update_world_models


@kernel
def choose_commands(games: Games, game: int, rules: Rules, strategy: Strategy, buffers: Buffers) -> None:
    """Set the commands of all participants of `game`: from `buffers.actions`, or by their own decisions."""
    for i in range(rules.participant_count):
        participant, row = rules.participants[i], game * rules.participant_count + i
        control, worlds, intents = participant.control, games.worlds[row : row + 1], games.intents[row : row + 1]
        if control == Control.IDLE:
            continue
        if control == Control.LEARNER:
            action, mask = buffers.actions[game, i], buffers.masks[game, i]
            apply_action(worlds[0], games.slots[row], rules.uses_skills, action, mask, intents[0])
            intents[0].is_manual |= not participant.has_belief  # skips view control and communication
        elif control == Control.TEAM:
            states = games.decision_states[row : row + 1]
            decide_intents(worlds, states, intents, strategy.candidate_lists, *strategy.plan_arrays)
        elif control == Control.BASELINE:
            decide_baseline_intents(worlds, intents)
        elif control == Control.CHASER:
            decide_chaser(worlds[0], intents[0])
        else:
            start_centre = (participant.start.low + participant.start.high) * 0.5
            if participant.start.is_relative:
                start_centre += (rules.ball.low + rules.ball.high) * 0.5
            decide_passer(worlds[0], start_centre * worlds[0].frame_sign, intents[0])
        execute_intents(worlds, intents, games.skill_states[row : row + 1], games.commands[row : row + 1])


@kernel
def advance_game(games: Games, game: int, rules: Rules) -> None:
    """Execute the commands of `game` from a random participant on, step its simulator and update its world models."""
    state, episode, count = games.states[game], games.episodes[game], rules.participant_count
    if state.mode == Mode.BEFORE_KICK_OFF:
        episode.line_up_cycle_count += 1
        if episode.line_up_cycle_count % LINE_UP_CYCLES == 0:
            start_period(state)
    i = int(draw_uniform(state) * count)
    for _ in range(count):
        execute_command(state, rules.participants[i].index, games.commands[game * count + i])
        i = i + 1 if i + 1 < count else 0
    simulate_step(state)
    for i in range(count):
        participant, row = rules.participants[i], game * count + i
        world, percept = games.worlds[row], games.percepts[row]
        if participant.control == Control.IDLE:
            continue
        if not participant.has_belief:
            copy_true_state(state, rules, participant.index, world)
            if rules.uses_skills:
                update_intercept_table(world)
        elif is_playing(state.players[participant.index]):
            for call_index in range(state.call_count):
                message = state.calls[call_index]
                apply_referee_message(percept.announced, message.call, message.side, message.argument)
            fill_percept(state, participant.index, percept)
            rows = slice(row, row + 1)
            update_world_models(games.worlds[rows], games.percepts[rows], games.commands[rows])
            if world.mode == Mode.GOAL or world.mode == Mode.BEFORE_KICK_OFF:  # these modes reset all 22 tracks
                remove_absent_tracks(world, participant.present_mask)
    state.call_count = 0
