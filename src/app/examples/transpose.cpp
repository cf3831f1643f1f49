// A transpose through a tile in local memory, so that
// both the reads and the writes run along rows.
ImageParam input(Float(32), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi");

Func tile("tile"), flipped("flipped");
tile(x, y) = input(x, y);
flipped(x, y) = tile(y, x);

flipped.gpu_tile(x, y, xi, yi, 16, 16);
tile.compute_at(flipped, x).gpu_threads(x, y);
