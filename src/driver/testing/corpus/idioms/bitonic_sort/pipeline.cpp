ImageParam input(UInt(8), 1, "input");
Var x("x"), xo("xo"), xi("xi");
const int size = 32;

Func previous = lambda(x, input(x));
for (int run = 1; run < size; run <<= 1) {
    for (int half = run; half > 0; half >>= 1) {
        Expr start = (x / (2 * half)) * (2 * half);
        Expr middle = start + half;
        Expr partner = start + (x - start + half) % (2 * half);
        if (half == run && run > 1) {
            partner = clamp(2 * middle - x - 1, start, start + 2 * half - 1);
        }
        Func next("pass");
        next(x) = select(x < middle, min(previous(x), previous(partner)), max(previous(x), previous(partner)));
        next.compute_root().gpu_tile(x, xo, xi, 2 * half);
        previous = next;
    }
}

Func sorted("sorted");
sorted(x) = previous(x);
sorted.bound(x, 0, size);
sorted.compile_jit();
