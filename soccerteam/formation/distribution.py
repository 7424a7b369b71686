"""teamDistribution on the player's side: the coach's distribution rules, and selection of the active one."""

from collections.abc import Sequence
from typing import Annotated

from cevop.jit import kernel
from soccerteam.core.records import Array, Record, assign
from soccerteam.game.modes import Mode
from soccerteam.game.pitch import TEAM_SIZE, THIRD_X
from soccerteam.protocol.clang import ANY, Advice
from soccerteam.protocol.percept import OURS, THEIRS
from soccerteam.world.world_model import WorldModel

MAX_DISTRIBUTION_RULES = 24


class DistributionRule(Record):
    """An `Advice` with the same field names, or the lines of a formation by player.

    The defaults apply without a coach.
    """

    restart: int = ANY  # condition: a Mode
    side: int = ANY  # condition: the team with the ball or the restart, OURS or THEIRS
    area: int = ANY  # condition: the ball's third of the pitch, 0 to 2 from the back
    back: int = 4  # player count, as are `middle` and `front`
    middle: int = 3
    front: int = 3
    relative: bool = True  # whether the lines follow the ball, instead of staying in their thirds
    accepts_offsets: bool = True  # whether the offset fields are added to the home positions
    by_player: bool  # whether the next two fields apply, instead of filling the lines in the order of the roles
    line_indices: Annotated[Array[int], TEAM_SIZE]  # by role
    ranks: Annotated[Array[int], TEAM_SIZE]  # by role: the number of players to its left in its line


class DistributionRuleList(Record):
    """The coach's rules: the first `count` of `entries`, in order of priority."""

    count: int
    entries: Annotated[Array[DistributionRule], MAX_DISTRIBUTION_RULES]
    fallback: DistributionRule  # applies if no entry matches


def set_distribution_rules(rules: DistributionRuleList, advice: Sequence[Advice]) -> None:
    """Replace `rules` with `advice`, the content of one coach message."""
    rules.count = min(len(advice), MAX_DISTRIBUTION_RULES)
    for rule, advice_entry in zip(rules.entries, advice, strict=False):
        assign(rule, advice_entry._asdict())


@kernel
def compute_distribution_distance(rule: DistributionRule, back: int, front: int) -> int:
    """Return the distance, in players, from `rule` to the distribution with line sizes `back` and `front`."""
    return abs(back - rule.back) + abs(front - rule.front)


@kernel
def find_active_rule(world: WorldModel, rules: DistributionRuleList) -> DistributionRule:
    """Return the first of `rules` whose conditions hold in `world`, or the fallback."""
    side, x = OURS if world.attacking else THEIRS, world.intercept_table.next_touch_pos.real
    area = 0 if x < -THIRD_X else 2 if x > THIRD_X else 1
    restart = Mode.FREE_KICK.value if world.mode == Mode.INDIRECT_FREE_KICK else world.mode
    for rule in rules.entries[: rules.count]:
        if rule.restart in (ANY, restart) and rule.side in (ANY, side) and rule.area in (ANY, area):
            return rule
    return rules.fallback
