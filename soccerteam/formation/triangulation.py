"""The Delaunay triangulation of a formation's ball positions, with ties broken as in librcsc.

Four points on one circle allow either diagonal, and any two mirrored pairs of samples are on one circle. The choice
moves a player by metres. librcsc inserts the points in order, and the rounding error of its in-circle test decides.
So GEOS triangulates, and that test is then repeated for each tie.
"""

import cmath
import functools
import math
from collections.abc import Iterable, Sequence

import numpy as np

Triangle = tuple[int, int, int]  # point indices

# librcsc starts from this triangle, and discards the triangles that touch it.
OUTER_RADIUS = 121_000.0  # metres
OUTER_POINTS = (complex(OUTER_RADIUS, 0.0), complex(0.0, OUTER_RADIUS), complex(-OUTER_RADIUS, -OUTER_RADIUS))
TIE_TOLERANCE = 1e-11  # on the sine of the difference between two inscribed angles
EDGE_TOLERANCE = 1e-10  # square metres


def triangulate(points: Sequence[complex]) -> list[Triangle]:
    """Return the triangles of the distinct `points`, as indices in counterclockwise order. There may be none."""
    offset, vertices = len(OUTER_POINTS), [*OUTER_POINTS, *points]
    return [
        (a - offset, b - offset, c - offset)
        if _compute_signed_area(vertices[a], vertices[b], vertices[c]) > 0
        else (a - offset, c - offset, b - offset)
        for a, b, c in sorted(_Triangulator(vertices).triangulate_prefix(len(vertices)))
        if a >= offset
    ]


class _Triangulator:
    """Triangulates prefixes of `points`, since a tie depends on the triangulation at an earlier insertion."""

    def __init__(self, points: Sequence[complex]) -> None:
        self._points, self._indices = points, {point: index for index, point in enumerate(points)}
        self.triangulate_prefix = functools.cache(self._triangulate_prefix)
        self._order_vertices = functools.cache(self._find_vertex_order)

    def _triangulate_prefix(self, count: int) -> set[Triangle]:
        """Return the triangles of the first `count` points, each with ascending indices."""
        import shapely  # only a team with formation files needs it

        points = self._points
        multipoint = shapely.multipoints([(point.real, point.imag) for point in points[:count]])
        rings = shapely.get_coordinates(shapely.delaunay_triangles(multipoint)).view(np.complex128).reshape(-1, 4)
        triangles = {_sort_vertices(self._indices[point] for point in ring[:3]) for ring in rings.tolist()}
        for cell in _find_cocircular_cells(points, triangles):
            triangles = {triangle for triangle in triangles if not cell.issuperset(triangle)} | self._split_cell(cell)
        return triangles

    def _split_cell(self, cell: frozenset[int]) -> set[Triangle]:
        """Return the triangles of `cell`, four or more points on a circle, by inserting its newest vertex."""
        points, newest = self._points, max(cell)
        triangles = (
            {_sort_vertices(cell - {newest})}
            if len(cell) == 4
            else set(filter(cell.issuperset, self.triangulate_prefix(newest)))
        )
        # Seen from `newest`, its two neighbours on the circle are the widest apart.
        direction = points[min(cell)] - points[newest]
        by_angle = sorted(cell - {newest}, key=lambda index: cmath.phase((points[index] - points[newest]) / direction))
        edges, new_triangles = [(by_angle[0], by_angle[-1])], set()
        while edges:
            a, b = edges.pop()
            opposite = next((triangle for triangle in triangles if a in triangle and b in triangle), None)
            if opposite and _is_in_circumcircle([points[i] for i in self._order_vertices(opposite)], points[newest]):
                triangles.remove(opposite)
                apex = sum(opposite) - a - b
                edges += [(a, apex), (apex, b)]
            else:
                new_triangles.add(_sort_vertices((a, b, newest)))
        return triangles | new_triangles

    def _find_vertex_order(self, triangle: Triangle) -> Triangle:
        """Return `triangle` in the order in which librcsc stores it, which its rounding error depends on.

        The newest vertex either split the triangle that was on the opposite edge, or reached that edge by a flip.
        """
        (a, b, newest), points = triangle, self._points
        sign = math.copysign(1.0, _compute_signed_area(points[a], points[b], points[newest]))
        for old_triangle in self.triangulate_prefix(newest):
            if a in old_triangle and b in old_triangle:
                apex = points[sum(old_triangle) - a - b]
                if sign * _compute_signed_area(points[a], points[b], apex) > 0:
                    if sign * _compute_signed_area(points[b], apex, points[newest]) < -EDGE_TOLERANCE:
                        return newest, a, b
                    if sign * _compute_signed_area(apex, points[a], points[newest]) < -EDGE_TOLERANCE:
                        return newest, b, a
        return b, a, newest


def _sort_vertices(vertices: Iterable[int]) -> Triangle:
    a, b, c = sorted(vertices)
    return a, b, c


def _find_cocircular_cells(points: Sequence[complex], triangles: set[Triangle]) -> set[frozenset[int]]:
    """Return the vertices of each group of two or more `triangles` that have the same circumcircle."""
    apexes: dict[tuple[int, int], int] = {}
    cells: set[frozenset[int]] = set()
    for first, second, third in triangles:
        for a, b, apex in ((first, second, third), (first, third, second), (second, third, first)):
            other_apex = apexes.setdefault((a, b), apex)
            if other_apex != apex and _is_cocircular(points[a], points[b], points[apex], points[other_apex]):
                vertices = frozenset((a, b, apex, other_apex))
                adjoining = {cell for cell in cells if len(cell & vertices) >= 3}
                cells = cells - adjoining | {vertices.union(*adjoining)}
    return cells


def _compute_signed_area(a: complex, b: complex, c: complex) -> float:
    """Return twice the area of the triangle, positive if it is counterclockwise."""
    u, v = b - a, c - a
    return u.real * v.imag - u.imag * v.real


def _is_cocircular(a: complex, b: complex, c: complex, d: complex) -> bool:
    cross_ratio = (a - c) * (b - d) / ((b - c) * (a - d))
    return abs(cross_ratio.imag) < TIE_TOLERANCE * abs(cross_ratio)


def _is_in_circumcircle(vertices: Sequence[complex], point: complex) -> bool:
    """The order of the floating-point operations determines the result for a `point` on the circle."""
    a, b, c = vertices
    u, v = b - a, c - a
    u_squared, v_squared = _compute_squared_length(u), _compute_squared_length(v)
    scale = 0.5 / _compute_signed_area(a, b, c)
    centre = a + complex(
        scale * (u_squared * v.imag - v_squared * u.imag), scale * (u.real * v_squared - v.real * u_squared)
    )
    radius = math.sqrt(_compute_squared_length(centre - a))
    return _compute_squared_length(point - centre) < radius * radius


def _compute_squared_length(vector: complex) -> float:
    return vector.real * vector.real + vector.imag * vector.imag
