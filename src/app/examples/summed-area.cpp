// A summed-area table: each element is the sum of all
// pixels above and to the left. A running total is
// serial, so each work-item takes a whole line.
ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi");
RDom across(1, input.width() - 1, "across");
RDom down(1, input.height() - 1, "down");

Func table("table");
table(x, y) = cast<uint32_t>(input(x, y));
table(across, y) += table(across - 1, y);
table(x, down) += table(x, down - 1);

const auto guard = TailStrategy::GuardWithIf;
table.gpu_tile(x, y, xi, yi, 16, 8, guard);
// Compare the memory transactions of these two.
table.update(0).gpu_tile(y, yi, 32, guard);
table.update(1).gpu_tile(x, xi, 32, guard);
