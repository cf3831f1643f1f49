Var x("x"), y("y"), z("z"), xi("xi"), yi("yi");
Func plane("plane"), out("out");
RDom r(0, 16);
plane(x, y, z) = x + y * z;
plane(r, r, z) = -1;
plane(x, y, z) *= 3;
out(x, y, z) = plane(x, y, z) + plane(x + 1, y, z);

out.parallel(z).gpu_tile(x, y, xi, yi, 8, 8);
plane.compute_at(out, z).gpu_tile(x, y, xi, yi, 8, 8);
plane.update(1).gpu_tile(x, y, xi, yi, 4, 4);
out.compile_jit();
