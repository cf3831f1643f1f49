Var x("x"), y("y"), xo("xo"), xi("xi"), yi("yi");

Func a("a"), b("b"), broadcast("broadcast");
a(x) = cast<float>(x);
b(y) = cast<uint8_t>(y * 90);
broadcast(x, y) = a(x) + 100 * b(y);
broadcast.tile(x, y, xi, yi, 32, 4, TailStrategy::RoundUp).gpu_blocks(x, y).gpu_lanes(xi);
a.compute_at(broadcast, x).gpu_lanes(x).store_in(MemoryType::Register);
b.compute_at(broadcast, x).gpu_lanes(y).store_in(MemoryType::Register);

Func f("f"), stencil("stencil");
f(x, y) = cast<int16_t>(x * x + y);
stencil(x, y) = f(x - 1, y) + 2 * f(x + 1, y);
stencil.gpu_tile(x, y, xi, yi, 30, 2, TailStrategy::RoundUp).gpu_lanes(xi);
f.compute_at(stencil, yi).store_in(MemoryType::Register).split(x, xo, xi, 32, TailStrategy::RoundUp).gpu_lanes(xi).unroll(xo);

Func stage = lambda(x, y, x * 3 + y);
Func butterfly("butterfly");
std::vector<Func> stages;
for (int span = 1; span < 32; span *= 2) {
    stages.push_back(stage);
    Func next;
    next(x, y) = stage(x, y) * 2 - stage((x / 32) * 32 + (x + span) % 32, y);
    stage = next;
}
butterfly(x, y) = stage(x, y);
butterfly.bound(x, 0, 64).split(x, xo, xi, 32, TailStrategy::RoundUp).gpu_blocks(xo, y).gpu_lanes(xi);
for (Func &s : stages) {
    s.compute_at(butterfly, xo).gpu_lanes(x);
}

Pipeline({broadcast, stencil, butterfly}).compile_jit();
