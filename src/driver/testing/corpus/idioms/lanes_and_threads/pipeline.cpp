Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi"), xii("xii"), u("u");

Func a("a"), b("b"), outer("outer");
RDom k(0, 16);
a(x, y) = x + y;
b(x, y) = x - 2 * y;
outer(x, y) += a(x, k) * b(k, y);
outer.tile(x, y, xi, yi, 32, 16).gpu_blocks(x, y).gpu_lanes(xi);
outer.update().tile(x, y, xi, yi, 32, 16).reorder(yi, xi, k, x, y).unroll(yi).gpu_blocks(x, y).gpu_lanes(xi);
a.compute_at(outer, k).gpu_lanes(x).store_in(MemoryType::Register);
b.compute_at(outer, k).gpu_lanes(y).store_in(MemoryType::Register);

Func f("f"), blurred("blurred");
f(x, y) = cast<uint8_t>(x * 7 + y);
blurred(x, y) = f(x - 1, y) + f(x + 1, y) + f(x, y + 1);
blurred.tile(x, y, xi, yi, 28, 4, TailStrategy::RoundUp).vectorize(xi, 2).gpu_blocks(x, y).gpu_threads(yi).gpu_lanes(xi);
f.compute_at(blurred, yi).split(x, xo, xi, 32, TailStrategy::RoundUp).vectorize(xi, 4).gpu_lanes(xi).unroll(y);

Func p("p"), q("q"), narrow("narrow");
p(x, y) = x * y;
q(x, y) = p(x, y) + p(x + 1, y);
narrow(x, y) = q(x, y) - q(x + 2, y);
narrow.tile(x, y, xi, yi, 3, 2).gpu_blocks(x, y).gpu_threads(yi).gpu_lanes(xi);
q.compute_at(narrow, yi).gpu_lanes(x);
p.compute_at(narrow, yi).gpu_lanes(x);

Func total("total"), totals("totals");
RDom r(0, 100);
RVar ro, ri;
total(y) += r * (y + 1) % 17;
totals(y) = total(y);
Func lanes = total.update().split(r, ro, ri, 32).rfactor(ri, u);
totals.split(y, yo, yi, 2).gpu_blocks(yo).split(yi, yi, xi, 1).gpu_threads(yi).gpu_lanes(xi);
lanes.compute_at(totals, yi).gpu_lanes(u).update().gpu_lanes(u);
total.compute_at(totals, yi);

Pipeline({outer, blurred, narrow, totals}).compile_jit();
