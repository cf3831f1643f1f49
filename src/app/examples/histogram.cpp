// Many work-items add to the same bin, so the update
// must be atomic. Remove atomic() to see why.
ImageParam input(UInt(8), 2, "input");
Var bin("bin"), bi("bi");
RDom r(0, input.width(), 0, input.height(), "r");
RVar xo("xo"), yo("yo"), xi("xi"), yi("yi");

Func counts("counts");
counts(bin) = 0;
counts(cast<int>(input(r.x, r.y)) / 4) += 1;

counts.bound(bin, 0, 64).gpu_tile(bin, bi, 64);
counts.update()
    .atomic()
    .tile(r.x, r.y, xo, yo, xi, yi, 16, 16)
    .gpu_blocks(xo, yo)
    .gpu_threads(xi, yi);
