ImageParam input(Int(32), 2, "input");
Var u("u"), v("v"), y("y"), ui("ui"), vi("vi");

RDom r(0, 64, 0, 45);
Func fused("fused");
fused() += input(r.x, r.y);
RVar rxy("rxy"), ro("ro"), ri("ri");
Func parts = fused.update().fuse(r.x, r.y, rxy).split(rxy, ro, ri, 100).rfactor(ro, u);
parts.compute_root().gpu_tile(u, ui, 8).update().gpu_tile(u, ui, 8);

RDom s(0, 67);
Func twice("twice");
twice(y) = 5;
twice(y) += input(s, y);
RVar so("so"), si("si"), sio("sio"), sii("sii");
Func outer = twice.update().split(s, so, si, 16).rfactor(si, u);
Func inner = outer.update().rfactor(so, v);
twice.gpu_blocks(y).update().gpu_blocks(y);
outer.compute_at(twice, y).gpu_threads(u).update().gpu_threads(u);
inner.compute_at(twice, y).gpu_threads(u, v).update().gpu_threads(u, v);

RDom disc(0, 67, 0, 45);
disc.where((disc.x - 30) * (disc.x - 30) + (disc.y - 20) * (disc.y - 20) <= 90);
Func largest("largest");
largest() = Int(32).min();
largest() = max(largest(), input(disc.x, disc.y) * 3 + disc.x);
RVar xo, xi, yo, yi;
Func tiles = largest.update().tile(disc.x, disc.y, xo, yo, xi, yi, 8, 8).rfactor({{xo, u}, {yo, v}});
tiles.compute_root().gpu_tile(u, v, ui, vi, 3, 3).update().gpu_tile(u, v, ui, vi, 3, 3);

Pipeline({fused, twice, largest}).compile_jit();
