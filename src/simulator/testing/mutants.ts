// Small faults, of the kinds that people make, put into the text of kernels that are right.

import { compileKernels } from "../../opencl/compile.ts";
import type { Random } from "../../opencl/testing/random.ts";

export interface Mutant {
  readonly kind: string;
  /** The line as it has become. */
  readonly line: string;
  readonly text: string;
}

const SWAPS: Readonly<Record<string, string>> = {
  ...{ "+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<<": ">>", ">>": "<<", "&": "|" },
  ...{ "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&" },
  ...{ min: "max", max: "min", fmin: "fmax", fmax: "fmin" },
  ...{
    char: "uchar",
    uchar: "char",
    short: "ushort",
    ushort: "uchar",
    int: "uint",
    uint: "ushort",
  },
  ...{ long: "int", ulong: "uint", float: "int", double: "float" },
  ...{ LOCAL: "GLOBAL", GLOBAL: "LOCAL" },
};

const swap = (word: string): string => SWAPS[word];

const RULES: readonly [string, RegExp, (...match: string[]) => string][] = [
  ["barrier dropped", /barrier\(.*?\);/g, () => ";"],
  ["barrier guarded", /barrier\(/g, (call) => `if (get_local_id(0) > 0) ${call}`],
  ["fence swapped", /(?<=CLK_)(LOCAL|GLOBAL)/g, swap],
  ["guard dropped", /if \(.*\) \{$/gm, () => "if (1) {"],
  ["shift dropped", /min\((group_\w+ \* \d+), .*\);$/gm, (_, start) => `${start};`],
  ["index off by one", /\](?= [-+*]?= )/g, () => " + 1]"],
  ["index off by one", /\](?! [-+*]?= )/g, () => " - 1]"],
  [
    "operator swapped",
    /(?<= )([-+*/%&]|<<|>>|[<>]=?|[=!]=|&&|\|\|)(?= )|\bf?(min|max)(?=\()/g,
    swap,
  ],
  ["type swapped", /(?<=\(|^ +(const |__local )?)(u?(char|short|int|long)|float|double)\b/gm, swap],
  ["atomic made plain", /atomic_add\(&(.*\]), (.*)\);/g, (_, cell, step) => `${cell} += ${step};`],
  [
    "atomic made plain",
    /atom\w*_cmpxchg\((\w+), (\w+), (.*)\);/g,
    (_, cell, old, next) => `(*${cell} = ${next}, ${old});`,
  ],
];

function candidatesOf(source: string): Mutant[] {
  // The rules expect no comments, and each statement on one line.
  const code = source.replace(/ *\/\/.*/g, "").replace(/(?<=[^\s;{}])\n +/g, " ");
  return RULES.flatMap(([kind, pattern, change]) =>
    [...code.matchAll(pattern)].map((match) => {
      const before = code.slice(0, match.index);
      const text = before + change(...match) + code.slice(match.index + match[0].length);
      const line = text.slice(before.lastIndexOf("\n") + 1, text.indexOf("\n", before.length));
      return { kind, line: line.trim(), text };
    }),
  );
}

/** Mutants that compile, each of another kind. */
export function mutantsOf(source: string, count: number, random: Random): Mutant[] {
  const candidates = candidatesOf(source);
  const kinds = [...new Set(candidates.map(({ kind }) => kind))];
  const mutants: Mutant[] = [];
  while (mutants.length < count && kinds.length > 0) {
    const [kind] = kinds.splice(random.below(kinds.length), 1);
    const mutant = random.pick(candidates.filter((each) => each.kind === kind));
    if (compileKernels(mutant.text).program !== undefined) {
      mutants.push(mutant);
    }
  }
  return mutants;
}
