// What an output's tiles demand of its size. Checking its footprint would refuse the same sizes,
// but could not say which directive to change.

import { nth } from "../../ir/assert.ts";
import { add, eq, ge, int, mod, mul, ref, sub } from "../../ir/build.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Split } from "../../ir/schedule.ts";
import type { Check } from "../../ir/stmt.ts";
import { check } from "../bounds/arguments.ts";
import type { RaggedSplit } from "./stage-loops.ts";

const ADVICE = " TailStrategy::GuardWithIf allows any size.";

/** The variable from which a loop descends through outer halves, and how many of it a step spans. */
function ancestorOf(variable: Variable, splits: readonly Split[]): { root: Variable; step: Expr } {
  for (const split of splits) {
    if (split.kind === "rename" && split.renamed === variable) {
      return ancestorOf(split.old, splits);
    }
    if (split.kind === "split" && split.outer === variable) {
      const { root, step } = ancestorOf(split.old, splits);
      return { root, step: mul(step, split.factor) };
    }
  }
  return { root: variable, step: int(1) };
}

export function tileChecks(
  func: Func,
  buffer: Buffer,
  splits: readonly Split[],
  ragged: readonly RaggedSplit[],
): Check[] {
  const dimensionOf = ({ split }: RaggedSplit): number =>
    func.variables.indexOf(ancestorOf(split.old, splits).root);
  // A later split demands more. Checked first, it leaves nothing to check of the earlier ones.
  const ordered = ragged.toReversed().toSorted((a, b) => dimensionOf(a) - dimensionOf(b));
  return ordered.flatMap(({ split: { old, factor, span }, tail, extent }) => {
    const { root, step } = ancestorOf(old, splits);
    const dimension = func.variables.indexOf(root);
    const subject = buffer.name;
    if (dimension < 0) {
      const message = [
        `${subject} is too small: its loop over ${old.name} runs `,
        extent,
        " times, less than one tile of ",
        factor,
        `.${ADVICE}`,
      ];
      return tail === "shift" ? [check("buffer", span, ge(extent, factor), ...message)] : [];
    }
    const size = ref(nth(buffer.dims, dimension).extent);
    const opening = [`${subject} has an extent of `, size, ` in ${root.name}, but its tiles need `];
    if (tail === "shift") {
      const least = add(mul(sub(factor, 1), step), 1);
      return [check("buffer", span, ge(size, least), ...opening, "at least ", least, `.${ADVICE}`)];
    }
    const message = [...opening, "a multiple of ", factor, `.${ADVICE}`];
    return step.kind === "const"
      ? [check("buffer", span, eq(mod(size, factor), 0), ...message)]
      : [];
  });
}
