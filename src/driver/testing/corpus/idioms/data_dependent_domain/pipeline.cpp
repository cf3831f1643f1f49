ImageParam input(UInt(8), 2, "input");
Var y("y"), yi("yi");

Func runs("runs");
RDom r(0, input.width());
r.where(r >= input(0, y) % 16);
r.where(r < input(1, y) % 37);
runs(y) = 0;
runs(y) += input(r, y) * r;
runs.gpu_tile(y, yi, 8).update().gpu_blocks(y);
runs.compile_jit();
