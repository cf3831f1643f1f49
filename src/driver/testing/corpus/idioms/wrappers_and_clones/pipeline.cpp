ImageParam img(UInt(8), 2, "img");
Var x("x"), y("y"), xi("xi"), yi("yi"), xii("xii"), yii("yii");
Func a("a"), b("b"), c("c"), d("d"), e("e"), out("out");
a(x, y) = cast<int>(img(x, y)) + img(x + 1, y);
b(x, y) = a(x, y) * 2;
b(x, y) += a(x, y + 1);
c(x, y) = b(x, y) + 1;
d(x, y) = b(x + 1, y) + 2;
e(x, y) = b(x, y + 2) - 3;
out(x, y) = c(x, y) + d(x, y) * e(x, y) + img(x + 2, y + 2);

out.gpu_tile(x, y, xi, yi, 16, 8).tile(xi, yi, xii, yii, 2, 2).unroll(xii).unroll(yii);
Func staged = img.in(out).compute_at(out, x).gpu_threads(_0, _1);
staged.in(out).compute_at(out, xi).unroll(_0).unroll(_1);

Func b_for_e = b.clone_in(e);
Func a_for_e = a.clone_in(b_for_e);
b_for_e.compute_at(out, xi);
a_for_e.compute_at(out, x).gpu_threads(x, y);

b.compute_root().gpu_tile(x, y, xi, yi, 8, 8).update().gpu_tile(x, y, xi, yi, 8, 8, TailStrategy::GuardWithIf);
b.in({c, d}).compute_at(out, x).gpu_threads(x, y);
out.compile_jit();
