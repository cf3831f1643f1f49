// A contrast curve. The host fills a small table,
// and the device looks every pixel up in it.
ImageParam input(UInt(8), 2, "input");
Param<int> black("black", 16, 0, 100);
Param<int> white("white", 235, 101, 255);
Var x("x"), y("y"), i("i"), xi("xi"), yi("yi");

Func curve("curve");
curve(i) = saturating_cast<uint8_t>(
    (i - black) * 255 / (white - black));

Func stretched("stretched");
stretched(x, y) = curve(input(x, y));

curve.compute_root();
stretched.gpu_tile(x, y, xi, yi, 16, 16,
                   TailStrategy::GuardWithIf);
