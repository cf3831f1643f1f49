// The second pipeline of the example: 1 where the input is over a level.
ImageParam input(UInt(8), 2, "input");
Param<uint8_t> level("level");
Var x("x"), y("y"), xi("xi"), yi("yi");
Func mask("mask");
mask(x, y) = cast<uint8_t>(input(x, y) > level);
mask.gpu_tile(x, y, xi, yi, 8, 8);
mask.compile_to_file("threshold", {input, level}, "threshold");
