ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), xi("xi"), yo("yo"), yi("yi"), yii("yii");
Func edge = BoundaryConditions::constant_exterior(input, 7);
Func first("first"), second("second"), out("out");
first(x, y) = cast<int>(edge(x, y)) * 3;
second(x, y) = first(x, y - 1) - first(x + 1, y + 2);
out(x, y) = second(x, y - 2) + second(x, y + 1);

out.split(y, yo, yi, 8).gpu_tile(x, yi, xi, yii, 16, 4);
second.store_root().compute_at(out, yo).gpu_tile(x, xi, 16);
first.store_root().compute_at(out, yo).fold_storage(y, 32).vectorize(x, 4);
out.compile_jit();
