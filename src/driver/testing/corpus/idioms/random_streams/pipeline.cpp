Var x("x"), y("y"), xi("xi"), yi("yi");
Func noise("noise"), bits("bits"), on_host("on_host"), verdict("verdict");
noise(x, y) = random_float();
bits(x, y) = Tuple(random_uint(), random_int(7));
on_host(x, y) = noise(x, y);

RDom r(0, 32, 0, 16);
Func mean("mean");
mean() = sum(noise(r.x, r.y)) / 512;

verdict(x, y) = select(noise(x, y) == on_host(x, y), 1, 0) +
                select(noise(x, y) >= 0 && noise(x, y) < 1, 2, 0) +
                select(bits(x, y)[0] != bits(x + 1, y)[0], 4, 0) +
                select(bits(x, y)[1] != bits(x, y + 1)[1], 8, 0) +
                select(abs(mean() - 0.5f) < 0.08f, 16, 0) + 32 * x;

on_host.compute_root();
mean.compute_root();
verdict.gpu_tile(x, y, xi, yi, 8, 8);
bits.compute_at(verdict, x).gpu_threads(x, y);
verdict.compile_jit();
