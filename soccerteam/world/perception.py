"""The first stage of a cycle: updating the world model from the percept."""

from cevop.jit import kernel
from soccerteam.core.records import Array
from soccerteam.game.geometry import dot, from_polar, look_up_unit_vector, norm
from soccerteam.game.modes import Mode, is_fault, is_restart, is_shootout
from soccerteam.game.offside import compute_offside_line, update_two_largest
from soccerteam.game.physics import get_kickable_area
from soccerteam.game.pitch import PLAYER_COUNT, TEAM_SIZE, THEIR_GOAL
from soccerteam.game.senses import get_half_view_angle
from soccerteam.protocol.command import BodyCommandType, Command
from soccerteam.protocol.percept import OURS, THEIRS, Percept, VisualSensor
from soccerteam.world.audio_codec import apply_audio_message
from soccerteam.world.ball_tracking import apply_ball_collision, apply_own_kick, predict_ball, update_ball_by_see
from soccerteam.world.intercept_table import update_intercept_table
from soccerteam.world.kalman import add_process_noise, reset_track
from soccerteam.world.localization import localise_self, update_self_by_sense_body
from soccerteam.world.observation import should_be_visible
from soccerteam.world.player_tracking import predict_players, update_players_by_see
from soccerteam.world.world_model import DIR_SECTOR_COUNT, DIR_SECTOR_VECTORS, NEVER_SEEN_AGE, Situation, WorldModel

MAX_PREDICTION_GAP = 20  # cycles: the maximum number of prediction steps after missed cycles

# The prior for a kick-off. A depth is a fraction of the distance from the centre to the team's own goal.
KICK_OFF_GOALIE_DEPTH, KICK_OFF_PLAYER_DEPTH = 0.95, 0.4
# Standard deviations, in metres or metres per cycle.
KICK_OFF_GOALIE_POS_SIGMA, KICK_OFF_PLAYER_POS_SIGMA, KICK_OFF_PLAYER_VEL_SIGMA = 4.0, 15.0, 0.1
KICK_OFF_BALL_POS_SIGMA, KICK_OFF_BALL_VEL_SIGMA = 0.02, 0.001
SELF_TRACK_POS_SIGMA, SELF_TRACK_VEL_SIGMA = 0.02, 0.01

PLACED_BALL_POS_VARIANCE = 9.0  # square metres, added when the referee places the ball
RESTART_BALL_VEL_VARIANCE = 1.0  # (metres per cycle) squared, added when another player takes a restart
SEEN_KICKABLE_MARGIN, UNSEEN_KICKABLE_MARGIN = 0.02, 0.08  # metres inside the kickable area
RESTART_TAKER_TIMEOUT = 30  # cycles of play_on, after which another player is assumed to have touched the ball
MIN_RESTART_TAKER_CYCLES = 2  # `took_restart` is not cleared earlier
PASS_POSSESSION_CYCLES = 3  # for which a heard pass implies our possession
POSSESSION_HYSTERESIS = 1  # cycles: possession changes only for a larger difference in reach steps


@kernel
def update_world_models(worlds: Array[WorldModel], percepts: Array[Percept], last_commands: Array[Command]) -> None:
    """Update each of `worlds` from the entries of `percepts` and `last_commands` at the same index."""
    for i in range(len(worlds)):
        world, percept = worlds[i], percepts[i]
        _update_game_state(world, percept)
        _predict_world(world, percept, last_commands[i])
        if percept.speaker != 0 and percept.speech > 0:
            apply_audio_message(world, percept.speaker - 1, percept.speech)
        if percept.sight.is_current:
            _update_by_see(world, percept.sight)
        _update_self_track(world)
        update_intercept_table(world)
        _update_situation(world)
        _apply_possession_signal(world)


@kernel
def _get_frame_sign(percept: Percept) -> int:
    """Both teams use one goal in a shoot-out: the frame puts it at +x for our attempts, and at -x for theirs."""
    referee_state = percept.announced
    if not is_shootout(referee_state.mode):
        return percept.side
    return -referee_state.shootout_side if referee_state.side == percept.side else referee_state.shootout_side


@kernel
def _update_game_state(world: WorldModel, percept: Percept) -> None:
    referee_state, me = percept.announced, world.me
    me.index = percept.number - 1
    world.our_goalie_index = me.index if me.goalie else world.our_goalie_index
    for i in range(TEAM_SIZE):
        world.player_type_ids[i] = percept.kinds[i]
    me.player_type = world.game.types[world.player_type_ids[me.index]]
    world.mode, world.mode_side = referee_state.mode, referee_state.side * percept.side
    world.ball_held = referee_state.goalie_holds_ball
    world.goal_difference = (referee_state.goals_left - referee_state.goals_right) * percept.side
    world.our_penalty_count = (
        referee_state.shootout_attempts_left if percept.side > 0 else referee_state.shootout_attempts_right
    )
    world.mode_age += 1
    if world.frame_sign != _get_frame_sign(percept):
        world.frame_sign = _get_frame_sign(percept)
        me.pose.is_valid = False
        _reset_players_for_kick_off(world)
    if world.mode_change_count != referee_state.mode_change_count:
        world.mode_change_count, world.mode_age = referee_state.mode_change_count, 0
        _apply_mode_change(world)


@kernel
def _reset_players_for_kick_off(world: WorldModel) -> None:
    """Reset each player track to a wide prior in the team's own half."""
    for i in range(PLAYER_COUNT):
        side_sign, track = -1.0 if i < TEAM_SIZE else 1.0, world.players[i]
        is_goalie = i == world.our_goalie_index or i == world.their_goalie_index
        depth = KICK_OFF_GOALIE_DEPTH if is_goalie else KICK_OFF_PLAYER_DEPTH
        pos_sigma = KICK_OFF_GOALIE_POS_SIGMA if is_goalie else KICK_OFF_PLAYER_POS_SIGMA
        reset_track(track, THEIR_GOAL * (side_sign * depth), 0j, pos_sigma, KICK_OFF_PLAYER_VEL_SIGMA)
        track.age = track.unum_age = NEVER_SEEN_AGE


@kernel
def _apply_mode_change(world: WorldModel) -> None:
    ball = world.ball
    if world.mode == Mode.GOAL or world.mode == Mode.BEFORE_KICK_OFF:
        _reset_players_for_kick_off(world)
    if world.mode != Mode.PLAY_ON and world.mode != Mode.PENALTY_TAKEN:
        world.took_restart = False
        ball.vel = 0j
        add_process_noise(ball, PLACED_BALL_POS_VARIANCE, 0.0, 0.0)
    else:
        add_process_noise(ball, 0.0, 0.0, 0.0 if world.took_restart else RESTART_BALL_VEL_VARIANCE)


@kernel
def _predict_world(world: WorldModel, percept: Percept, last_command: Command) -> None:
    me, sense_body, params = world.me, percept.body, world.game.params
    has_kicked = last_command.action == BodyCommandType.KICK and sense_body.counters.kick > me.counters.kick
    if has_kicked:
        apply_own_kick(world, last_command)
        world.last_touch_side = OURS
        world.took_restart |= world.situation == Situation.SET_PLAY and not is_shootout(world.mode)
    update_self_by_sense_body(me, params, sense_body, last_command, world.mode != Mode.BEFORE_KICK_OFF)
    for _ in range(min(percept.cycle - world.cycle, MAX_PREDICTION_GAP)):
        predict_ball(world, has_kicked)
        predict_players(world)
    if sense_body.collided_with_ball:
        apply_ball_collision(world)
    if world.mode == Mode.KICK_OFF or world.mode == Mode.BEFORE_KICK_OFF or world.mode == Mode.GOAL:
        reset_track(world.ball, 0j, 0j, KICK_OFF_BALL_POS_SIGMA, KICK_OFF_BALL_VEL_SIGMA)
        world.ball.age = world.ball.ghost_count = 0
    world.time, world.cycle = percept.time, percept.cycle
    me.catch_ban_cycles = (
        params.catch_ban_cycle - 1 if last_command.action == BodyCommandType.CATCH else max(0, me.catch_ban_cycles - 1)
    )
    me.stamina, me.effort, me.stamina_capacity = sense_body.stamina, sense_body.effort, sense_body.capacity
    me.frozen_cycles = max(sense_body.tackle_expires, sense_body.foul_expires)
    me.view_width, me.has_card, me.counters = sense_body.view_width, sense_body.has_yellow_card, sense_body.counters
    me.focus_point = from_polar(sense_body.focus_dist, sense_body.focus_dir) if sense_body.focus_dist > 0.0 else 0j
    me.see_age += 1
    world.heard_pass.age += 1
    world.pass_request_age += 1
    world.heard_plan_signal.age += 1
    for sector in range(DIR_SECTOR_COUNT):
        world.dir_counts[sector] += 1


@kernel
def _update_by_see(world: WorldModel, see: VisualSensor) -> None:
    me = world.me
    me.see_age = 0
    localise_self(me, world.game.params, see, world.frame_sign)
    if not me.pose.is_valid:
        return
    if see.ball_seen and world.mode != Mode.GOAL:
        update_ball_by_see(world, see.ball)
    elif should_be_visible(world, world.ball):
        world.ball.ghost_count += 1
    update_players_by_see(world, see)
    min_cosine = look_up_unit_vector(get_half_view_angle(me.view_width)).real
    for sector in range(DIR_SECTOR_COUNT):
        world.dir_counts[sector] *= dot(DIR_SECTOR_VECTORS[sector], me.face_vector) <= min_cosine


@kernel
def _update_self_track(world: WorldModel) -> None:
    """Copy the agent's state to its track, so that loops over all players need no special case. Set `kickable`."""
    me, track = world.me, world.players[world.me.index]
    reset_track(
        track, me.pose.pos, me.vel * (1.0 / me.player_type.player_decay), SELF_TRACK_POS_SIGMA, SELF_TRACK_VEL_SIGMA
    )
    track.body, track.frozen_cycles = me.pose.body, me.frozen_cycles
    track.age = track.vel_age = track.body_age = track.unum_age = track.ghost_count = 0
    margin = SEEN_KICKABLE_MARGIN if world.ball.age == 0 else UNSEEN_KICKABLE_MARGIN
    is_in_kickable_area = (
        norm(world.ball.pos - me.pose.pos) < get_kickable_area(world.game.params, me.player_type) - margin
    )
    world.kickable = is_in_kickable_area and world.ball.ghost_count == 0 and me.frozen_cycles == 0


@kernel
def _update_situation(world: WorldModel) -> None:
    """Update the last touch, possession, the offside line and the situation."""
    table = world.intercept_table
    is_teammate_kickable = table.reach_models[table.first_teammate].reach_step == 0
    if table.opponent_step == 0 or is_teammate_kickable:
        world.last_touch_side = THEIRS if table.opponent_step == 0 else OURS
    elif world.heard_pass.age == 0:
        world.last_touch_side = OURS
    if (
        table.opponent_step == 0
        or is_teammate_kickable
        or (world.mode_age > RESTART_TAKER_TIMEOUT and world.mode == Mode.PLAY_ON)
    ):
        world.took_restart = world.took_restart and world.mode_age < MIN_RESTART_TAKER_CYCLES
    if is_fault(world.mode):
        world.attacking = world.mode_side == THEIRS
    elif is_restart(world.mode) or is_shootout(world.mode):
        world.attacking, world.last_touch_side = world.mode_side == OURS, world.mode_side
    elif world.heard_pass.age < PASS_POSSESSION_CYCLES or table.our_step < table.opponent_step - (
        0 if world.attacking else POSSESSION_HYSTERESIS
    ):
        world.attacking = True
    elif table.opponent_step < table.our_step - (POSSESSION_HYSTERESIS if world.attacking else 0):
        world.attacking = False
    last_x = second_last_x = -THEIR_GOAL.real
    for i in range(TEAM_SIZE, PLAYER_COUNT):
        last_x, second_last_x = update_two_largest(last_x, second_last_x, world.players[i].pos.real)
    world.offside_x = compute_offside_line(second_last_x, world.ball.pos.real)
    if world.mode != Mode.PLAY_ON:
        world.situation = Situation.SET_PLAY
    else:
        world.situation = Situation.ON_BALL if world.kickable and not world.took_restart else Situation.OFF_BALL


@kernel
def _apply_possession_signal(world: WorldModel) -> None:
    """Teammates can disagree on possession of a contested ball, so all adopt the value in the leader's plan signal."""
    is_fresh = (
        world.heard_plan_signal.age < world.heard_plan_signal.max_age
        and world.heard_plan_signal.age < world.heard_pass.age
    )
    if is_fresh and world.mode == Mode.PLAY_ON and world.intercept_table.self_step > world.intercept_table.our_step:
        world.attacking = (world.heard_plan_signal.value - 1) % 2 == 1
