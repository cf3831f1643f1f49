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

const PLAIN_ATOMIC = "atomic made plain";
const COMPOUND = { add: "+=", sub: "-=", and: "&=", or: "|=", xor: "^=" };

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
  [
    PLAIN_ATOMIC,
    /atomic_(add|sub|and|or|xor|min|max)\(&(.*?\]), (.*)\);/g,
    (_, op, cell, operand) =>
      op in COMPOUND
        ? `${cell} ${COMPOUND[op]} ${operand};`
        : `${cell} = ${op}(${cell}, ${operand});`,
  ],
  [PLAIN_ATOMIC, /atom\w*_add\((cell\w*), \(\w+\)0\)/g, (_, cell) => `*${cell}`],
  [
    PLAIN_ATOMIC,
    /atom\w*_cmpxchg\((\w+), (\w+), (.*)\);/g,
    (_, cell, old, next) => `(*${cell} = ${next}, ${old});`,
  ],
];

function candidatesOf(source: string): Mutant[] {
  // The rules expect no comments, and each statement on one line.
  const code = source.replace(/ *(\/\/|#pragma unroll).*/g, "").replace(/(?<=[^\s;{}])\n +/g, " ");
  return RULES.flatMap(([kind, pattern, change]) =>
    [...code.matchAll(pattern)].map((match) => {
      const before = code.slice(0, match.index);
      const text = before + change(...match) + code.slice(match.index + match[0].length);
      const line = text.slice(before.lastIndexOf("\n") + 1, text.indexOf("\n", before.length));
      return { kind, line: line.trim(), text };
    }),
  );
}

/** Mutants that compile, each of another kind. Atomics are rare, so all of those are added. */
export function mutantsOf(source: string, count: number, random: Random): Mutant[] {
  const candidates = candidatesOf(source);
  const atomics = candidates.filter(({ kind }) => kind === PLAIN_ATOMIC);
  const kinds = [...new Set(candidates.map(({ kind }) => kind))].filter((k) => k !== PLAIN_ATOMIC);
  const mutants: Mutant[] = [];
  while (mutants.length < count && kinds.length > 0) {
    const [kind] = kinds.splice(random.below(kinds.length), 1);
    const mutant = random.pick(candidates.filter((each) => each.kind === kind));
    if (compileKernels(mutant.text).program !== undefined) {
      mutants.push(mutant);
    }
  }
  return [...mutants, ...atomics];
}
