"""Build a 4-4-2 formation. Run `python examples/formation.py`, then `soccerteam match --left team+442.conf`."""

from soccerteam.formation.formation_file import save_formation
from soccerteam.formation.player_formation import Formation, Role, Sample

# For unums 2 to 11: the role, and its y with the ball on the centre spot.
PLAYERS = [
    *((Role("CenterBack", "DF"), y) for y in (-5, 5)),
    *((Role("SideBack", "DF"), y) for y in (-16, 16)),
    *((Role("CenterHalf", "MF"), y) for y in (-6, 6)),
    *((Role("SideHalf", "MF"), y) for y in (-20, 20)),
    *((Role("Forward", "FW"), y) for y in (-7, 7)),
]
# By the ball's x: the x of each line, and the factor on the team's width.
SHAPES = {
    -52.5: ({"DF": -48, "MF": -41, "FW": -20}, 0.55),
    -30.0: ({"DF": -39, "MF": -29, "FW": -10}, 0.8),
    0.0: ({"DF": -15, "MF": -3, "FW": 15}, 1.0),
    30.0: ({"DF": -2, "MF": 25, "FW": 40}, 0.9),
    52.5: ({"DF": 1, "MF": 38, "FW": 47}, 0.6),
}
BALL_ATTRACTION_Y = 0.28


def create_sample(ball: complex) -> Sample:
    line_x, width = SHAPES[ball.real]
    outfield = [complex(line_x[role.type], width * y + BALL_ATTRACTION_Y * ball.imag) for role, y in PLAYERS]
    return Sample(ball, [-50 + 0j, *outfield])


roles = [Role("Goalie", "G"), *(role for role, _ in PLAYERS)]
samples = [create_sample(complex(x, y)) for x in SHAPES for y in (-34, 0, 34)]
save_formation(Formation(roles, samples), "442.conf")
