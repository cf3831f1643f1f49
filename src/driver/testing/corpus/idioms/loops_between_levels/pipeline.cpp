Var x("x"), y("y"), c("c"), xo("xo"), yo("yo"), xi("xi"), yi("yi"), xs("xs");
Func per_block("per_block"), per_step("per_step"), per_row("per_row"), out("out");
per_block(x, y) = x * 5 + y;
per_step(x, y, c) = per_block(x, y) + per_block(x + 1, y) * c;
per_row(x, y, c) = per_step(x, y, c) + per_step(x, y + 1, c);
out(x, y, c) = per_row(x, y, c) * 2 + per_row(x + 2, y, c);

out.tile(x, y, xo, yo, xi, yi, 8, 4).reorder(xi, yi, c, xo, yo).gpu_blocks(xo, yo).gpu_threads(xi, yi);
per_block.compute_at(out, xo).gpu_threads(x, y);
per_step.compute_at(out, c).split(x, xs, x, 4).reorder(x, y, xs).gpu_threads(x, y);
per_row.compute_at(out, yi).gpu_threads(x);
out.compile_jit();
