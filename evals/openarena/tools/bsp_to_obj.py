"""Writes what stops shots in a Quake III map as triangles. Doors and lifts are left out.

Usage: bsp_to_obj.py PK3_FOLDER MAP OUT.obj
"""

import struct
import sys
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Vector = Sequence[float]
Plane = Sequence[float]  # The normal, and then the distance from the origin.
Triangle = tuple[Vector, Vector, Vector]

# A lump's index in the file, and the layout of the fields that are read from its records.
SHADERS = 1, "<68xi"  # Contents.
PLANES = 2, "<4f"
MODELS = 7, "<24x4i"  # First face, faces, first brush, brushes.
BRUSHES = 8, "<3i"  # First side, sides, shader.
BRUSH_SIDES = 9, "<i4x"  # Plane.
VERTICES = 10, "<3f32x"
FACES = 13, "<i4x3i76x2i"  # Shader, kind, first vertex, vertices, a patch's width and height.

CONTENTS_SOLID = 1
FACE_PATCH = 2
ON_PLANE = 0.01  # In map units: a point this near to a plane is on it.
BEYOND_ANY_MAP = 1e5
PATCH_CELLS = 4  # Along each side of a Bezier piece.


def read_map(folder: Path, name: str) -> bytes:
    """As in the game, the last pack that has the map wins."""
    member = f"maps/{name}.bsp"
    for path in sorted(folder.glob("*.pk3"), reverse=True):
        with zipfile.ZipFile(path) as pack:
            if member in pack.namelist():
                return pack.read(member)
    sys.exit(f"no map {name} in {folder}")


def read_lump(bsp: bytes, index: int, layout: str) -> list[tuple[Any, ...]]:
    start, size = struct.unpack_from("<ii", bsp, 8 + 8 * index)
    return list(struct.iter_unpack(layout, bsp[start : start + size]))


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def height_above(plane: Plane, point: Vector) -> float:
    return point[0] * plane[0] + point[1] * plane[1] + point[2] * plane[2] - plane[3]


def clip(polygon: list[Vector], plane: Plane) -> list[Vector]:
    """The part of the polygon that is behind the plane, by Sutherland-Hodgman."""
    kept: list[Vector] = []
    for a, b in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        da, db = height_above(plane, a), height_above(plane, b)
        if da <= ON_PLANE:
            kept.append(a)
        if min(da, db) < -ON_PLANE and max(da, db) > ON_PLANE:
            kept.append([x + (y - x) * da / (da - db) for x, y in zip(a, b, strict=True)])
    return kept


def brush_triangles(planes: list[Plane]) -> Iterator[Triangle]:
    """A brush is convex, so each side is a huge square clipped by the other sides."""
    for plane in planes:
        u = cross(plane, (0, 0, 1) if abs(plane[2]) < 0.7 else (1, 0, 0))
        v = cross(plane, u)
        polygon: list[Vector] = [
            [plane[k] * plane[3] + BEYOND_ANY_MAP * (a * u[k] + b * v[k]) for k in range(3)]
            for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))
        ]
        for other in planes:
            if other is not plane:
                polygon = clip(polygon, other)
        for i in range(1, len(polygon) - 1):
            yield polygon[0], polygon[i], polygon[i + 1]


def bezier_point(controls: list[Sequence[Vector]], s: float, t: float) -> Vector:
    """A point of the biquadratic surface that has these 3 by 3 control points."""
    a, b = (((1 - x) ** 2, 2 * x * (1 - x), x * x) for x in (s, t))
    return [
        sum(a[i] * b[j] * controls[i][j][k] for i in range(3) for j in range(3)) for k in range(3)
    ]


def patch_triangles(points: Sequence[Vector], width: int, height: int) -> Iterator[Triangle]:
    steps = [i / PATCH_CELLS for i in range(PATCH_CELLS + 1)]
    for y in range(0, height - 2, 2):
        for x in range(0, width - 2, 2):
            controls = [points[(y + row) * width + x :][:3] for row in range(3)]
            grid = [[bezier_point(controls, s, t) for t in steps] for s in steps]
            for i in range(PATCH_CELLS):
                for j in range(PATCH_CELLS):
                    yield grid[i][j], grid[i][j + 1], grid[i + 1][j]
                    yield grid[i][j + 1], grid[i + 1][j + 1], grid[i + 1][j]


def solid_triangles(bsp: bytes) -> Iterator[Triangle]:
    solid = [contents & CONTENTS_SOLID for (contents,) in read_lump(bsp, *SHADERS)]
    planes = read_lump(bsp, *PLANES)
    sides: list[Plane] = [planes[index] for (index,) in read_lump(bsp, *BRUSH_SIDES)]
    vertices = read_lump(bsp, *VERTICES)
    # The first model is the world, and the others move.
    first_face, num_faces, first_brush, num_brushes = read_lump(bsp, *MODELS)[0]

    for first, count, shader in read_lump(bsp, *BRUSHES)[first_brush:][:num_brushes]:
        if solid[shader]:
            yield from brush_triangles(sides[first : first + count])
    for shader, kind, first, count, *size in read_lump(bsp, *FACES)[first_face:][:num_faces]:
        if kind == FACE_PATCH and solid[shader]:
            yield from patch_triangles(vertices[first : first + count], *size)


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    folder, name, out = sys.argv[1:]
    bsp = read_map(Path(folder), name)
    with open(out, "w") as file:
        for triangle in solid_triangles(bsp):
            file.writelines(f"v {x:.3f} {y:.3f} {z:.3f}\n" for x, y, z in triangle)
            file.write("f -3 -2 -1\n")


if __name__ == "__main__":
    main()
