ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi");
Func in = BoundaryConditions::repeat_edge(input);

Func f("f"), g("g"), p("p"), q("q"), out("out");
f(x, y) = cast<int>(in(x, y)) + x;
g(x, y) = cast<int>(in(x, y)) - y;
p(x, y) = f(x - 1, y + 1) + g(x + 2, y - 2);
q(x, y) = f(x, y) * g(x, y);
out(x, y) = p(x, y) + p(x + 1, y) + q(x, y + 1);

f.compute_root().gpu_tile(x, y, xi, yi, 8, 8);
g.compute_root().gpu_tile(x, y, xi, yi, 8, 8);
g.compute_with(f, x, LoopAlignStrategy::AlignStart);

out.gpu_tile(x, y, xi, yi, 16, 4);
p.compute_at(out, x).gpu_threads(x, y);
q.compute_at(out, x).gpu_threads(x, y);
q.compute_with(p, x);

out.compile_jit();
