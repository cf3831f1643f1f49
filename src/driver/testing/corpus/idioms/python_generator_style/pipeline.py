from dataclasses import dataclass
from enum import Enum
import functools

import halide as hl


class Edge(Enum):
    clamp = 0
    mirror = 1


@dataclass
class Options:
    edge: Edge = Edge.clamp
    tile: tuple = (16, 4)
    taps: tuple = (1, 4, 6, 4, 1)


BOUNDARIES = {
    Edge.clamp: hl.BoundaryConditions.repeat_edge,
    Edge.mirror: hl.BoundaryConditions.mirror_interior,
}
x, y, xi, yi = (hl.Var(n) for n in "x y xi yi".split())


def convolve(f, taps, axis, name):
    half = len(taps) // 2
    shifts = [(d, 0) if axis == 0 else (0, d) for d in range(-half, half + 1)]
    g = hl.Func(name)
    terms = (w * f[x + dx, y + dy] for w, (dx, dy) in zip(taps, shifts))
    g[x, y] = functools.reduce(lambda a, b: a + b, terms) / sum(taps)
    return g


def build(image, options):
    wide = hl.Func("wide")
    wide[x, y] = hl.cast(hl.Int(32), BOUNDARIES[options.edge](image)[x, y])
    across = convolve(wide, options.taps, 0, "across")
    levels = convolve(across, options.taps[1:-1], 1, "levels")

    r = hl.RDom([(0, image.width()), (0, image.height())], "r")
    histogram = hl.Func("histogram")
    histogram[x] = 0
    histogram[image[r.x, r.y] >> 3] += 1

    levels.gpu_tile(x, y, xi, yi, *options.tile)
    across.compute_at(levels, x).gpu_threads(x, y)
    wide.in_(across).compute_at(levels, x).store_in(hl.MemoryType.GPUShared).gpu_threads(x, y)
    rows = histogram.update().rfactor(r.y, y)
    rows.compute_root().gpu_tile(x, y, xi, yi, 8, 5)
    rows.update(0).gpu_tile(y, yi, 16, hl.TailStrategy.GuardWithIf)
    return hl.Pipeline([levels, histogram])


if __name__ == "__main__":
    image = hl.ImageParam(hl.UInt(8), 2, "image")
    build(image, Options(edge=Edge.mirror)).compile_jit()
