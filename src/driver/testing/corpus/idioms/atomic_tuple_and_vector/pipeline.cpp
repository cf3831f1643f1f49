ImageParam input(Int(32), 2, "input");
Var x("x"), u("u");
RDom r(0, 36, 0, 23);
Expr v = input(r.x, r.y);

Func moments("moments");
Expr bin = clamp(v + 9, 0, 18);
moments(x) = Tuple(0, 0);
moments(bin) = Tuple(moments(bin)[0] + 1, moments(bin)[1] + r.x);
moments.update().atomic().parallel(r.y);

Func dot("dot");
dot() = 0;
dot() += v * input(r.x + 1, r.y);
RVar rxo, rxi;
dot.update().atomic().split(r.x, rxo, rxi, 4).vectorize(rxi).gpu_blocks(r.y).gpu_threads(rxo);

Func total("total");
total() = 0;
total() += v * r.y;
Func columns = total.update().rfactor(r.x, u);
total.update().atomic().gpu_tile(r.x, rxo, rxi, 8);
columns.compute_at(total, rxi);

Pipeline({moments, dot, total}).compile_jit();
