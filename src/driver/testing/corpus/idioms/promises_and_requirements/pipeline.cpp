ImageParam input(Int(32), 2, "input"), table(UInt(8), 1, "table");
Param<int> gain("gain");
Var x("x"), y("y"), xi("xi"), yi("yi");

Func checked("checked"), out("out");
checked() = require(gain > 0 && gain < 10, gain * 2, "gain was", gain, "but must be a digit");
Expr index = unsafe_promise_clamped(input(x, y) + 9, 0, 18);
Expr big = cast<float>(input(x, y)) + 16777216.0f;
out(x, y) = select(x < 2, 0, likely(cast<int>(table(index * 13)))) * checked() +
            cast<int>(strict_float((big + 1.0f) - big));

checked.compute_root();
out.gpu_tile(x, y, xi, yi, 8, 8, TailStrategy::GuardWithIf);

Pipeline p(out);
p.add_requirement(input.width() > 4, "input is too narrow:", input.width());
p.compile_jit();
