# A separable binomial filter as two kernels. The first
# one's result never leaves the device.
import halide as hl

image = hl.ImageParam(hl.Float(32), 2, "image")
x, y = hl.Var("x"), hl.Var("y")
xi, yi = hl.Var("xi"), hl.Var("yi")
edge = hl.BoundaryConditions.repeat_edge(image)

across, smooth = hl.Func("across"), hl.Func("smooth")
across[x, y] = (
    edge[x - 1, y] + 2 * edge[x, y] + edge[x + 1, y]
) / 4
smooth[x, y] = (
    across[x, y - 1] + 2 * across[x, y] + across[x, y + 1]
) / 4

for stage in (across, smooth):
    stage.compute_root().gpu_tile(x, y, xi, yi, 16, 8)

smooth.compile_jit(hl.Target("host-opencl"))
