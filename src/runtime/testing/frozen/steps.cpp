// Frozen with the programs beside it, which call it.
ImageParam input(Int(32), 2, "input");
Param<int> gain("gain", 2, 0, 9);
Var x("x"), y("y"), xi("xi"), yi("yi");
Func result("result");
result(x, y) = input(x, y) * gain + y;
result.gpu_tile(x, y, xi, yi, 2, 2, TailStrategy::GuardWithIf);
result.compile_to_file("steps", {input, gain}, "steps");
