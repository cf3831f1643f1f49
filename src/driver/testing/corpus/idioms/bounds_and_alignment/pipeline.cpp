ImageParam input(Int(16), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi"), xii("xii");
Func in = BoundaryConditions::repeat_edge(input);
Func wide("wide"), halves("halves"), taps("taps"), out("out");
wide(x, y) = cast<int>(in(x, y));
halves(x, y) = select(x % 2 == 0, wide(x / 2, y), -wide(x / 2 + 1, y));
taps(x, y) = halves(x, y) + halves(x + 3, y);
out(x, y) = taps(x, y) - taps(min(x + 2, 59), y);

out.gpu_tile(x, y, xi, yi, 10, 4);
wide.compute_root().align_bounds(x, 8, 3).align_extent(y, 4).align_storage(x, 16)
    .gpu_tile(x, y, xi, yi, 8, 4, TailStrategy::RoundUp);
halves.compute_at(out, x).align_bounds(x, 2).split(x, x, xii, 2, TailStrategy::RoundUp).unroll(xii).gpu_threads(x, y);
taps.compute_at(out, xi).bound_extent(x, 3).unroll(x).store_in(MemoryType::Register);
out.compile_jit();
