from halide import *
from halide import _

LEVELS = 3
x, y, xi, yi = Var("x"), Var("y"), Var("xi"), Var("yi")
image = ImageParam(Float(32), 2, "image")
amount = Param(Float(32), "amount", 1.0)
counter = [0]


def named(prefix):
    counter[0] += 1
    return Func("%s%d" % (prefix, counter[0]))


def down(f):
    across, both = named("across"), named("down")
    across[x, _] = (f[2 * x - 1, _] + 2.0 * f[2 * x, _] + f[2 * x + 1, _]) / 4.0
    both[x, y] = (across[x, 2 * y] + across[x, 2 * y + 1]) * 0.5
    return both


def up(f):
    g = named("up")
    g[x, y] = lerp(f[x // 2, y // 2], f[(x + 1) // 2, (y + 1) // 2], 0.5)
    return g


gaussian = {0: BoundaryConditions.repeat_edge(image)}
for level in range(1, LEVELS + 1):
    gaussian[level] = down(gaussian[level - 1])

result = gaussian[LEVELS]
for level in reversed(range(LEVELS)):
    finer = named("finer")
    finer[x, y] = up(result)[x, y] + amount * (gaussian[level][x, y] - up(gaussian[level + 1])[x, y])
    if level:
        finer.compute_root().gpu_tile(x, y, xi, yi, 8, 4)
    result = finer

detail = Func("detail")
detail[x, y] = result[x, y]
for level, f in sorted(gaussian.items())[1:]:
    f.compute_root().gpu_tile(x, y, xi, yi, 4, 4)
detail.gpu_tile(x, y, xi, yi, 16, 8).specialize(amount == 1.0)
detail.compile_jit()
