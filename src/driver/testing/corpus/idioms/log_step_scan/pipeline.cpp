Var x("x"), y("y"), level("level");
ImageParam input(UInt(8), 2, "input");

Func steps[7];
steps[0](x, y) = cast<int>(input(clamp(x, 0, 63), y));
for (int i = 1; i <= 6; i++) {
    const int stride = 1 << (i - 1);
    steps[i](x, y) = steps[i - 1](x, y) + select(x >= stride, steps[i - 1](max(x - stride, 0), y), 0);
}
Func scanned("scanned");
scanned(x, y) = steps[6](x, y);
scanned.bound(x, 0, 64).gpu_blocks(y).gpu_threads(x);
for (int i = 1; i < 6; i++) {
    steps[i].compute_at(scanned, y).gpu_threads(x);
}

Func tree("tree");
RDom r(0, 32, 0, 6);
r.where(r.x < (32 >> r.y));
tree(x, y) = cast<int>(input(clamp(x, 0, 63), y));
tree(r.x, y) += tree(r.x + clamp(32 >> r.y, 1, 32), y);
Func totals("totals");
totals(y) = tree(0, y);
Var yo("yo"), yi("yi");
totals.split(y, yo, yi, 1).gpu_blocks(yo).gpu_threads(yi);
tree.compute_at(totals, yo).gpu_threads(x);
tree.update().allow_race_conditions().gpu_threads(r.x);

Pipeline({scanned, totals}).compile_jit();
