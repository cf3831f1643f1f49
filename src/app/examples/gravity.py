# The pull of all bodies on each one. There is much
# arithmetic for each byte, which is what a GPU likes.
import halide as hl

# bodies[i, 0] to bodies[i, 3] are x, y, z and mass.
bodies = hl.ImageParam(hl.Float(32), 2, "bodies")
i, ii, axis = hl.Var("i"), hl.Var("ii"), hl.Var("axis")
other = hl.RDom([(0, bodies.width())], "other")

apart = [bodies[other.x, k] - bodies[i, k] for k in range(3)]
squared = sum(d * d for d in apart) + 0.01
strength = bodies[other.x, 3] / (squared * hl.sqrt(squared))

total = hl.Func("total")
total[i] = (0.0, 0.0, 0.0)
total[i] = tuple(total[i][k] + apart[k] * strength for k in range(3))

pull = hl.Func("pull")
pull[i, axis] = hl.mux(axis, [total[i][k] for k in range(3)])

bodies.dim(1).set_bounds(0, 4)
pull.bound(axis, 0, 3).reorder(axis, i).unroll(axis)
pull.gpu_tile(i, ii, 64, hl.TailStrategy.GuardWithIf)
total.compute_at(pull, ii)
pull.compile_jit(hl.Target("host-opencl"))
