# Three generations of Conway's Life in one kernel. A
# Python loop builds the stages. Each lives in local
# memory, with a halo one cell wider than the next.
import halide as hl

seed = hl.ImageParam(hl.UInt(8), 2, "seed")
x, y = hl.Var("x"), hl.Var("y")
xi, yi = hl.Var("xi"), hl.Var("yi")


def evolve(cells, name):
    near = [-1, 0, 1]
    crowd = sum(cells[x + i, y + j] for i in near for j in near)
    stays = (crowd == 4) & (cells[x, y] == 1)
    following = hl.Func(name)
    following[x, y] = hl.cast(hl.UInt(8), (crowd == 3) | stays)
    return following


torus = hl.BoundaryConditions.repeat_image(seed)
boards = [hl.Func("board0")]
boards[0][x, y] = torus[x, y] // 128
for generation in (1, 2, 3):
    boards.append(evolve(boards[-1], f"board{generation}"))

last = boards.pop()
last.gpu_tile(x, y, xi, yi, 10, 10)
for board in boards:
    board.compute_at(last, x).gpu_threads(x, y)

last.compile_jit(hl.Target("host-opencl"))
