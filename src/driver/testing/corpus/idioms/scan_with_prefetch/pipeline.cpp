ImageParam input(Float(32), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi"), xii("xii");
Func source = BoundaryConditions::repeat_edge(input);
Expr height = input.height();

Func scan("scan"), out("out");
RDom r(1, height - 1);
scan(x, y) = undef<float>();
scan(x, 0) = source(x, 0);
scan(x, r) = 0.75f * scan(x, r - 1) + 0.25f * source(x, r);
scan(x, height - 1 - r) = 0.75f * scan(x, height - r) + 0.25f * scan(x, height - 1 - r);
out(x, y) = scan(y, x);

// A block owns 32 whole columns, whose height is known only at run time.
RVar ro("ro"), ri("ri");
out.tile(x, y, xi, yi, 8, 32).reorder(xi, yi, x, y).gpu_blocks(y).gpu_lanes(yi);
scan.compute_at(out, y).store_in(MemoryType::Heap);
scan.update(0).gpu_lanes(x);
scan.update(1).split(r, ro, ri, 8).unroll(ri).reorder(ri, ro, x).gpu_lanes(x);
scan.update(2).split(r, ro, ri, 8).unroll(ri).reorder(ri, ro, x).gpu_lanes(x);
scan.in(out).compute_at(out, x).store_in(MemoryType::Register).reorder(y, x).unroll(y).gpu_lanes(x);
out.compile_jit();
