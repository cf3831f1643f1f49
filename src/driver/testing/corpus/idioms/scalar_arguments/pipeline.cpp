Param<bool> flag("flag");
Param<int8_t> a("a");
Param<uint8_t> b("b");
Param<int16_t> c("c");
Param<uint16_t> d("d");
Param<int32_t> e("e");
Param<uint32_t> f("f");
Param<int64_t> g("g");
Param<uint64_t> h("h");
Param<float> k("k");
Var x("x"), xi("xi");

Func odd("odd"), third("third"), out("out");
odd(x) = (x % 2 == 1) == flag;
third(x) = x % 3 == 0 || !odd(x + 1);
std::vector<Expr> values = {a, b, c, d, e, f, g, h, k * 2};
std::transform(values.begin(), values.end(), values.begin(), [](const Expr &v) { return cast<int64_t>(v); });
out(x) = select(odd(x) && third(x), -1, 1) * mux(x % (int)values.size(), values);

odd.compute_root().vectorize(x, 4).gpu_tile(x, xi, 2);
out.gpu_tile(x, xi, 4);
third.compute_at(out, x).gpu_threads(x);
out.compile_jit();
