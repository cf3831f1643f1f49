// A schedule written for a CPU. Offloading turns its
// parallel loop into a kernel, with no change here.
ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y");

Func in = BoundaryConditions::repeat_edge(input);
Expr across = absd(in(x + 1, y), in(x - 1, y));
Expr down = absd(in(x, y + 1), in(x, y - 1));

Func gradient("gradient");
gradient(x, y) = max(across, down);

gradient.parallel(y);
