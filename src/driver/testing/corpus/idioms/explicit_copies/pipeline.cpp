ImageParam input(Int(32), 2, "input");
Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
Func source("source"), work("work"), out("out");
source(x, y) = input(x, y) + x;
work(x, y) = source(x, y) * 2 + source(x + 1, y + 1);
out(x, y) = work(x, y) - y;

out.tile(x, y, xo, yo, x, y, 32, 20);
source.compute_root();
work.compute_at(out, xo).gpu_tile(x, y, xi, yi, 8, 4);
if (get_jit_target_from_environment().has_gpu_feature()) {
    source.in(work).compute_at(out, xo).copy_to_device();
    work.in(out).compute_at(out, xo).copy_to_host();
}
out.compile_jit();
