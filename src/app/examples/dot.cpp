// A dot product. rfactor makes 256 partial sums on the
// device, and the host adds those up. Regrouping float
// sums changes the rounding, as the verdict shows.
ImageParam a(Float(32), 1, "a"), b(Float(32), 1, "b");
a.dim(0).set_estimate(0, 5000);
RDom r(0, a.width(), "r");
RVar step("step"), lane("lane");
Var u("u"), ui("ui");

Func dot("dot");
dot() = 0.0f;
dot() += a(r) * b(r);

// Neighbouring work-items read neighbouring elements.
Func partial = dot.update()
                   .split(r.x, step, lane, 256)
                   .rfactor(lane, u);
partial.compute_root().gpu_tile(u, ui, 64);
partial.update().reorder(step, u).gpu_tile(u, ui, 64);
