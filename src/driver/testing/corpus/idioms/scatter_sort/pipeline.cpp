ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), i("i"), xi("xi"), yi("yi");

// An odd-even sorting network, one compare-and-swap at a time.
Func window("window"), median("median");
window(i, x, y) = input(x + i % 3, y + clamp(i / 3, 0, 2));
RDom pass(0, 4, 0, 9);
Expr low = 2 * pass.x + pass.y % 2;
Expr first = window(low, x, y), second = window(low + 1, x, y);
window(scatter(low, low + 1), x, y) = gather(min(first, second), max(first, second));
median(x, y) = window(4, x, y);
median.gpu_tile(x, y, xi, yi, 8, 4);
window.compute_at(median, xi).unroll(i).update().unroll(pass.x).unroll(pass.y);
median.compile_jit();
