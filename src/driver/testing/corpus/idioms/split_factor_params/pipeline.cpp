Param<int> tile("tile");
Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi");

Func f("f"), tiled("tiled");
f(x, y) = x * 3 - y;
tiled(x, y) = f(x - 1, y) * f(x + 1, y + 1);
tiled.gpu_tile(x, y, xo, yo, xi, yi, tile, 2 * tile - 8);
f.compute_at(tiled, xo).gpu_threads(x, y);

Func g("g"), whole("whole");
g(x, y) = x ^ y;
whole(x, y) = g(x, y) + g(22 - x, y);
whole.gpu_blocks(y).gpu_threads(x);
g.compute_at(whole, y).gpu_threads(x);

Pipeline({tiled, whole}).compile_jit();
