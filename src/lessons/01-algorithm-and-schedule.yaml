version: 1
title: Algorithm and schedule
text: |
  A Halide program has two parts. The **algorithm** says what each value is: `rows(x, y)` is the sum
  of three neighbours, for every `x` and `y`. It has no loops and no memory.

  The **schedule** says when each value is computed, and where it is kept. A schedule changes the
  speed, and never the result. The bar at the bottom of the page checks that as you type.

  With no schedule, a Func is **inlined**: its formula is pasted into each place that reads it. The
  *Loop nest* pane shows a single nest, in which `blur` works out `rows` three times for each pixel.
task: |
  Have `rows` computed once, in loops of its own, before `blur` starts. Write one line of schedule,
  and watch the loop nest.
hint: |
  `f.compute_root()` computes all that is needed of `f`, and stores it, before any consumer runs.
panes: [Loop nest]
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y");
  Func in = BoundaryConditions::repeat_edge(input);

  // The algorithm. Leave it as it is.
  Func rows("rows"), blur("blur");
  rows(x, y) = cast<uint16_t>(in(x - 1, y)) + in(x, y) + in(x + 1, y);
  blur(x, y) = (rows(x, y - 1) + rows(x, y) + rows(x, y + 1)) / 9;
start:
  schedule: |
    // The schedule. Write yours here.
solution:
  schedule: |
    // The schedule.
    rows.compute_root();
  why: |
    A third of the work on `rows` is left, at the price of a buffer as large as the image. Most of
    scheduling is this trade between computing again and storing.
inputs: { input: [64, 48] }
outputs: { blur: [64, 48] }
goals:
  - { measure: hostStages, atLeast: 2 }
