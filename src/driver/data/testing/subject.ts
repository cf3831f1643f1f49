// Subjects for tests, from a few lines of C++ that define `out`.

import { frontendFor } from "../../../frontend/testing/capture.ts";
import { offsetOf } from "../../../validate/arrays.ts";
import { Subject } from "../../inspect/subject.ts";

const NAMES = `Var x("x"), y("y"), c("c"), xi("xi"), yi("yi"); Func f("f"), g("g"), out("out");`;

export const BLUR = `ImageParam in(UInt(8), 2, "in");
  Func edge = BoundaryConditions::repeat_edge(in);
  f(x, y) = cast<uint16_t>(edge(x - 1, y)) + edge(x, y) + edge(x + 1, y);
  out(x, y) = cast<uint8_t>((f(x, y - 1) + f(x, y) + f(x, y + 1)) / 9);
  out.gpu_tile(x, y, xi, yi, 16, 8);
  f.compute_at(out, x).gpu_threads(x, y);`;

export async function subjectOf(body, settings = {}, uploads = {}) {
  const workspace = { language: "cpp", source: NAMES + body, func: "out", ...settings };
  const frontend = await frontendFor("cpp");
  return new Subject(workspace, frontend, undefined, new Map(Object.entries(uploads)));
}

export function extentsOf(dims) {
  return dims.map(({ extent }) => extent);
}

export function valueAt({ dims, elements }, ...coordinates) {
  return elements[offsetOf(dims, coordinates)];
}
