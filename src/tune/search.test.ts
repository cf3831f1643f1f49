import { expect, test } from "vitest";
import { Scheduler } from "./scheduler.ts";
import { Search } from "./search.ts";
import { selected } from "./testing/scheduled.ts";

const CHAIN = `ImageParam in(Float(32), 2, "in");
Var x("x"), y("y");
Func f("f"), g("g"), out("out");
f(x, y) = in(x, y) / 3 + in(x + 1, y + 1) / 5;
g(x, y) = f(x, y) / 3 + f(x + 1, y) / 5 + f(x, y + 1) / 7;
out(x, y) = g(x, y) / 3 + g(x + 1, y) / 5 + g(x, y + 1) / 7;
`;

test("on a device that any fusing slows down, the search keeps to a kernel for each step", async () => {
  const search = new Search(new Scheduler((await selected(CHAIN)).source).graph);
  const times = Array.from({ length: 6 }, () => {
    const plan = search.next();
    const seconds = plan.strategies.size === 3 ? 1 : 9;
    search.report(plan, seconds);
    return seconds;
  });
  expect(times).toEqual([9, 1, 1, 1, 1, 1]);
});
