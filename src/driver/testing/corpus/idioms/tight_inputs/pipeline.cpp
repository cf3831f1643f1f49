ImageParam input(UInt(8), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi");
Expr w = input.width(), h = input.height();

Func out("out");
std::vector<Expr> taps = {
    input(x - (x / 8) * 8, y),
    input((x / 16) * 16 + 15 - x % 16, y),
    input(clamp(x ^ 1, 0, w - 1), h - 1 - y),
    input((x >> 2) << 2, y & 31),
    input((x + y) % w, (y * 5) % h),
    input(select(x < 32, min(x, 31) + 32, max(x, 32) - 32), y),
    input(cast<int>(abs(x - 63)), cast<int>(y * 0.5f)),
    input(x * w / 64, input(x, y) / 6),
    input(x - min(x, 10), y / 3 * 3 + 2),
    input(cast<int>(absd(x, 20)), (y + 64) % 128 - 64),
};
Expr total = 0;
for (const Expr &tap : taps) {
    total = total * 3 + tap;
}
out(x, y) = total;
out.bound(x, 0, 64).bound(y, 0, 48).gpu_tile(x, y, xi, yi, 16, 8);
out.compile_jit();
