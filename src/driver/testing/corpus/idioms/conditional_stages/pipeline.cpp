ImageParam input(UInt(8), 2, "input");
Param<bool> sharpen("sharpen");
Param<int> gain("gain");
Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi");

Func table("table"), detail("detail"), soft("soft"), own("own"), out("out");
table(x) = x * gain % 251;
detail(x, y) = 2 * cast<int>(input(x, y)) - input(x + 1, y + 1);
soft(x, y) = table(input(x, y)) + table(input(x + 2, y));
own(x, y) = select(sharpen, detail(x, y), soft(x, y) + soft(x, y + 1));
out(x, y) = own(x, y) - own(x + 1, y);

out.gpu_tile(x, y, xo, yo, xi, yi, 8, 8);
table.compute_root().memoize();
detail.compute_root().gpu_tile(x, y, xi, yi, 8, 8);
soft.compute_at(out, xo).split(x, x, xi, 3).gpu_threads(x, y);
own.compute_at(out, xi);
out.compile_jit();
