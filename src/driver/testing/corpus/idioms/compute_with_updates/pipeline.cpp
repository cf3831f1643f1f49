Var x("x"), y("y"), xi("xi"), yi("yi"), t("t");
Func source("source"), left("left"), right("right"), a("a"), b("b"), sum_of("sum");
source(x, y) = x * 3 + y * y;
left(x, y) = source(x, y) + 1;
right(x, y) = source(x + 1, y - 1) * 2;
right.compute_with(left, y);
source.compute_at(left, y);

RDom r(0, 5);
a(x, y) = x;
a(x, y) += r * y;
b(x, y) = y;
b(x, y) += r + x;
sum_of(x, y) = a(x, y) + b(x, y);
a.compute_root().split(y, y, yi, 4).parallel(y);
b.compute_root().split(y, y, yi, 4).parallel(y).compute_with(a, y);
b.update().compute_with(a.update(), x);
sum_of.gpu_tile(x, y, xi, yi, 8, 4);

Pipeline({left, right, sum_of}).compile_jit();
