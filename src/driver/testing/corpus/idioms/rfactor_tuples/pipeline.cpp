ImageParam input(Int(32), 2, "input");
Var u("u"), ui("ui");
RDom r(0, 37, 0, 23);

Func best("best");
Expr value = input(r.x, r.y);
best() = Tuple(value.type().max(), 0, 0);
best() = Tuple(min(best()[0], value),
               select(best()[0] < value, best()[1], r.x),
               select(best()[0] < value, best()[2], r.y));
Func rows = best.update(0).rfactor(r.y, u);
rows.compute_root().gpu_tile(u, ui, 8).update().gpu_tile(u, ui, 8, TailStrategy::GuardWithIf);

Func factor("factor"), turn("turn");
RDom s(0, 4, 0, 3);
factor(u, ui) = Tuple(input(u, ui) % 3 + 1, input(u + 1, ui) % 2);
turn() = Tuple(1, 0);
turn() = Tuple(turn()[0] * factor(s.x, s.y)[0] - turn()[1] * factor(s.x, s.y)[1],
               turn()[0] * factor(s.x, s.y)[1] + turn()[1] * factor(s.x, s.y)[0]);
Func partial = turn.update(0).rfactor(s.y, u);
partial.compute_root().update().gpu_blocks(u);

Pipeline({best, turn}).compile_jit();
