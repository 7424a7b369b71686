"""Small formations of our own, and writers of librcsc's text formats."""

from soccerteam.formation.player_formation import Formation, Role, Sample

NAMES = [
    "Goalie",
    *["CenterBack"] * 2,
    "Forward",
    "SideBack",
    *["SideHalf"] * 2,
    "CenterHalf",
    "SideHalf",
    "SideHalf",
    "Forward",
]
TYPES = ["G", "DF", "DF", "FW", "DF", "MF", "MF", "MF", "MF", "MF", "FW"]  # 3-5-2, not in the order of the unums
SYMMETRIES = [0, -1, 2, 0, 0, -1, 6, 0, -1, 9, 0]
CENTRE_POSITIONS = [-50, -20 - 9j, -20 + 9j, 15 - 6j, -23, -5 - 25j, -5 + 25j, -9, -3 - 11j, -3 + 11j, 15 + 6j]
BALLS = [-54 - 36j, -54 + 36j, 54 - 36j, 54 + 36j, 0j]


def get_positions(ball, shift=0):
    """Return the positions of `create_formation(shift)`, which are linear in `ball`."""
    return [complex(position + 0.25 * ball + shift) for position in CENTRE_POSITIONS]


def create_formation(shift=0):
    roles = [Role(name, role_type) for name, role_type in zip(NAMES, TYPES, strict=True)]
    return Formation(roles, [Sample(ball, get_positions(ball, shift)) for ball in BALLS])


def join_points(points, separator=" "):
    return separator.join(f"{value:g}" for point in points for value in (point.real, point.imag))


def format_sections(version):
    lines = ["# a comment", f"Formation DelaunayTriangulation {version}", "Begin Roles"]
    for unum, (name, role_type, symmetry) in enumerate(zip(NAMES, TYPES, SYMMETRIES, strict=True), 1):
        lines += [f"{unum} {name} {symmetry}" if version == 2 else f"{unum} {role_type} {name} {symmetry} marker x"]
    lines += ["End Roles", f"Begin Samples 2 {len(BALLS)}"]
    for index, ball in enumerate(BALLS):
        lines += [f"----- {index} -----", f"Ball {join_points([ball])}"]
        lines += [f"{unum} {join_points([point])}" for unum, point in enumerate(get_positions(ball), 1)]
    return [*lines, "End Samples", "End"]


def format_csv(method):
    def join_row(*fields):
        return ",".join(map(str, fields))

    lines = [f"Method,{method}", join_row("RoleNumber", *range(1, 12)), join_row("RoleName", *NAMES)]
    if method == "Static":
        return [*lines, "Position," + join_points(get_positions(0j), ",")]
    lines += [join_row("RoleType", *TYPES), join_row("SymmetryNumber", *SYMMETRIES)]
    lines += [join_row(label, *[0] * 11) for label in ("Marker", "SetplayMarker")]
    titles = [f"{name}{axis}" for name in ("ball", *range(1, 12)) for axis in "XY"]
    lines += ["SampleData", f"Size,{len(BALLS)}", join_row("idx", *titles)]
    return lines + [join_row(index, join_points([ball, *get_positions(ball)], ",")) for index, ball in enumerate(BALLS)]


TEXT_LINES = {
    "version1": [
        "Formation DelaunayTriangulation 1",
        " ".join(f"{name} {symmetry}" for name, symmetry in zip(NAMES, SYMMETRIES, strict=True)),
        *(join_points([ball, *get_positions(ball)]) for ball in BALLS),
        "End",
    ],
    "version2": format_sections(2),
    "version3": format_sections(3),
    "csv": format_csv("DelaunayTriangulation"),
    "static_csv": format_csv("Static"),
    "static": [
        "Formation Static",
        "// a comment",
        *(f"{index + 1} {NAMES[index]} {join_points([point])}" for index, point in enumerate(get_positions(0j))),
    ],
}
TEXTS = {name: "\n".join(lines) + "\n" for name, lines in TEXT_LINES.items()}
