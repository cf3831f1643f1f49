// Python's keyword arguments. The API tells its overloads apart by the kinds of their arguments, so
// it is enough to put keywords in the order of Halide's parameters.

import { suggest } from "../ir/suggest.ts";
import type { Call } from "./call.ts";
import type { Value } from "./value.ts";

const TILE = `previous x y z outers xo yo bx by bz inners xi yi tx ty tz factors xfactor yfactor
  x_size y_size z_size tail tails device_api`;
const COMPILE = `outputs filename filename_prefix arguments args fn_name function_name fmt target
  targets`;

const PARAMETERS: readonly (readonly [functions: RegExp, parameters: string])[] = [
  [/^split$/, "old outer inner factor tail"],
  [/^fuse$/, "inner outer fused"],
  [/^rename$/, "old_name new_name"],
  [/^(gpu_)?tile$/, TILE],
  [/^gpu/, "block_x block_y block_z thread_x thread_y thread_z device_api"],
  [/^(parallel|vectorize|unroll|serial)$/, "var factor task_size tail"],
  [/^reorder/, "vars dims"],
  [/^(compute_|store_|hoist_)/, "f stage loop_level var align memory_type"],
  [
    /^(bound|align_|fold_|set_(bounds|estimate|range))/,
    "var dim min max extent modulus remainder alignment fold_forward estimates value",
  ],
  [/^atomic$/, "override_associativity_test"],
  [/^update/, "idx"],
  [/^rfactor$/, "r v preserved"],
  [/^realize$/, "sizes dst target"],
  [/^compile_/, COMPILE],
  [/^(repeat_|mirror_|constant_)/, "f value exterior bounds"],
  [/^(sum|product|m..imum|arg...)$/, "rdom expr name"],
  [/^(Input|Output)(Buffer|Scalar)$/, "type dimensions"],
  [/^[A-Z]/, "type bits lanes buffer sizes storage_order region dimensions name value"],
];

function parametersOf({ name }: Call): string[] {
  return PARAMETERS.find(([functions]) => functions.test(name))?.[1].split(/\s+/) ?? [];
}

export function withKeywords(
  call: Call,
  keywords: ReadonlyMap<string, Value>,
  order: readonly string[] = parametersOf(call),
): Call {
  for (const name of keywords.keys()) {
    if (!order.includes(name)) {
      const guess = suggest(name, order);
      const advice = guess === undefined ? "Pass it by position." : `Did you mean ${guess}?`;
      call.refuse(
        "unknown-keyword",
        `${call.name} takes no keyword argument named ${name}. ${advice}`,
      );
    }
  }
  const named = order.filter((name) => keywords.has(name)).map((name) => keywords.get(name));
  return call.withArgs([...call.args, ...named]);
}
