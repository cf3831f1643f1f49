# The Mandelbrot set, in fixed point so that it is exact.
# There is no input, and each pixel keeps a Tuple of
# three values in registers while it iterates.
import halide as hl

ONE = 1 << 12
x, y = hl.Var("x"), hl.Var("y")
xi, yi = hl.Var("xi"), hl.Var("yi")
t = hl.RDom([(0, 31)], "t")
c_re, c_im = (x - 112) * ONE // 52, (y - 60) * ONE // 52

z = hl.Func("z")
z[x, y] = (0, 0, 0)
re, im, steps = z[x, y][0], z[x, y][1], z[x, y][2]
inside = hl.max(hl.abs(re), hl.abs(im)) < 2 * ONE
z[x, y] = (
    hl.select(inside, (re * re - im * im) // ONE + c_re, re),
    hl.select(inside, 2 * re * im // ONE + c_im, im),
    hl.select(inside, t.x + 1, steps),
)

shade = hl.Func("shade")
shade[x, y] = hl.cast(hl.UInt(8), z[x, y][2] * 8)

shade.bound(x, 0, 160).bound(y, 0, 120)
shade.gpu_tile(x, y, xi, yi, 16, 8)
shade.compile_jit(hl.Target("host-opencl"))
