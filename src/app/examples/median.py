# A 3x3 median filter with no branch. Each column of
# three is sorted once, and serves three pixels.
import halide as hl

noisy = hl.ImageParam(hl.UInt(8), 2, "noisy")
x, y = hl.Var("x"), hl.Var("y")
xi, yi = hl.Var("xi"), hl.Var("yi")
edge = hl.BoundaryConditions.mirror_interior(noisy)


def middle(a, b, c):
    return hl.max(hl.min(a, b), hl.min(hl.max(a, b), c))


column = [edge[x, y + j] for j in (-1, 0, 1)]
ranked = hl.Func("ranked")
ranked[x, y] = (hl.min(*column), middle(*column), hl.max(*column))

lows, middles, highs = (
    [ranked[x + i, y][rank] for i in (-1, 0, 1)] for rank in range(3)
)
median = hl.Func("median")
median[x, y] = middle(hl.max(*lows), middle(*middles), hl.min(*highs))

median.gpu_tile(x, y, xi, yi, 30, 8)
ranked.compute_at(median, x).gpu_threads(x, y)
median.compile_jit(hl.Target("host-opencl"))
