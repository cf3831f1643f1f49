// The first pipeline of the example: a 3x3 mean.
ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi");
Func edge = BoundaryConditions::repeat_edge(input);
RDom r(-1, 3, -1, 3, "r");
Func mean("mean");
mean(x, y) = cast<uint8_t>(sum(cast<int>(edge(x + r.x, y + r.y))) / 9);
mean.gpu_tile(x, y, xi, yi, 8, 8);
mean.compile_to_file("smooth", {input}, "smooth");
