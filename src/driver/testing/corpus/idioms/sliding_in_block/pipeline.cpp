ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), xo("xo"), xi("xi"), yo("yo"), yi("yi");
Func edge = BoundaryConditions::mirror_image(input);
Func rows("rows"), out("out");
rows(x, y) = cast<int>(edge(x - 1, y)) + edge(x + 1, y);
out(x, y) = rows(x - 1, y - 1) + 2 * rows(x, y) + 3 * rows(x + 1, y + 1);

out.tile(x, y, xo, yo, xi, yi, 16, 10).gpu_blocks(xo, yo).gpu_threads(xi);
rows.store_at(out, xo).compute_at(out, yi).gpu_threads(x);
out.compile_jit();
