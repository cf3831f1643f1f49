ImageParam input(Int(32), 2, "input");
Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
RDom tile(0, 16, 0, 8), row(0, 64);

Func extremes("extremes"), bias("bias"), row_total("row_total"), out("out");
extremes(x, y) = Tuple(Int(32).max(), Int(32).min());
Expr v = input(x * 16 + tile.x, y * 8 + tile.y);
extremes(x, y) = Tuple(min(extremes(x, y)[0], v), max(extremes(x, y)[1], v));
bias() = input(0, 0) + input(1, 1);
row_total(y) = sum(input(row, y));
Tuple range = extremes(x / 16, y / 8);
out(x, y) = (input(x, y) - range[0]) * 255 / (range[1] - range[0]) + bias() + row_total(y);

out.bound(x, 0, 64).bound(y, 0, 40).gpu_tile(x, y, xo, yo, xi, yi, 16, 8);
extremes.compute_at(out, xo);
bias.compute_at(out, xo);
row_total.compute_at(out, xo).gpu_threads(y);
out.compile_jit();
