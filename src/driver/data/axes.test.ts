import { expect, test } from "vitest";
import { denseShape } from "../../validate/problem/shapes.ts";
import { axesOf } from "./axes.ts";

test.for([
  [[8, 40], { across: 0, down: 1 }],
  [[40, 30, 3], { across: 0, down: 1, channel: 2 }],
  [[3, 40, 30], { across: 1, down: 2, channel: 0 }],
  [[8, 27, 19], { across: 1, down: 2 }],
  [[8, 10, 12], { across: 0, down: 1 }],
])("an array of %j is drawn as %j", ([extents, axes]) => {
  expect(axesOf(denseShape(extents))).toEqual(axes);
});
