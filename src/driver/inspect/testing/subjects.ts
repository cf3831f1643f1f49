// A small pipeline with a little of everything, and Subjects to ask about.

import { loadFrontend } from "../../../frontend/load.ts";
import { loadWasm } from "../../../frontend/testing/capture.ts";
import type { Workspace } from "../../workspace.ts";
import { Subject } from "../subject.ts";

/** A table from the host, an inlined stage, and a stage in local memory. */
export const STAGED = `ImageParam photo(UInt(8), 1, "photo");
Var x("x"), xi("xi"), i("i");
Func curve("curve"), toned("toned"), pairs("pairs"), out("out");
curve(i) = cast<float>(i) / 255.0f;
toned(x) = curve(photo(x)) * 3.0f;
pairs(x) = toned(x) + 1.0f;
Expr both = pairs(x) * pairs(x + 1);
out(x) = both - 7.0f;
curve.compute_root();
out.split(x, x, xi, 32)
   .gpu_blocks(x)
   .gpu_threads(xi);
pairs.compute_at(out, x).gpu_threads(x);
`;

export const CPP = loadFrontend("cpp", loadWasm);

export async function subjectFor(source: string, more: Partial<Workspace> = {}): Promise<Subject> {
  const noGpu = (): Promise<never> => Promise.reject(new Error("a test asked for a GPU"));
  return new Subject({ language: "cpp", source, ...more }, await CPP, noGpu);
}
