"""The schema of `play.formation`. Its values and meanings are in agents/team.yaml."""

from soccerteam.core.yamlfile import Section
from soccerteam.game.config_types import Metres, Probability

# For ball x = -52.5, -35, ... 52.5.
ValuesByBallX = tuple[Metres, Metres, Metres, Metres, Metres, Metres, Metres]
# For unums 2 to 11.
ValuesByRole = tuple[Metres, Metres, Metres, Metres, Metres, Metres, Metres, Metres, Metres, Metres]


class FormationLine(Section, frozen=True, rename={"ball_attraction_y": "pull"}):
    """The back, middle or front line, as a function of the ball position."""

    x: ValuesByBallX  # metres
    spacing: ValuesByBallX  # metres between adjacent players
    ball_attraction_y: Probability  # fraction of the ball's y that is added to each home position


class FormationShape(Section, frozen=True, rename={"x_offsets": "depth"}):
    """The three lines in one phase: attack or defence."""

    back: FormationLine
    middle: FormationLine
    front: FormationLine
    x_offsets: ValuesByRole  # metres ahead of the role's line


class FormationConfig(Section, frozen=True, rename={"lateral_order": "side"}):
    """`play.formation`: the parameters from which home positions are computed."""

    lateral_order: ValuesByRole  # sort key within a line, from left to right
    attack: FormationShape
    defence: FormationShape
