// Small functions for the operations that C and OpenCL C lack or define otherwise than Halide does.
// A file gets only those that it calls.

import type { Writer } from "../../ir/listing.ts";
import {
  bitsOf,
  integerRange,
  isFloat,
  isSigned,
  type ScalarType,
  toUnsigned,
} from "../../ir/type.ts";
import { type Dialect, mathName, spellConstant, spellType } from "./dialect.ts";
import { callDoc, concat, LINE_WIDTH, writeBlock, writeDoc } from "./doc.ts";
import { writeComment } from "./text.ts";

/** One version of a helper. */
interface Instance {
  readonly dialect: Dialect;
  /** The operands' type, and its spelling. */
  readonly type: ScalarType;
  readonly T: string;
  readonly result: ScalarType;
  readonly R: string;
  /** The unsigned type as wide as the operands'. */
  readonly U: string;
}

interface Helper {
  readonly why?: string;
  readonly parameters: readonly string[];
  readonly body: (instance: Instance) => readonly string[];
}

function extreme(operator: string): Helper {
  return {
    parameters: ["a", "b"],
    body: ({ type }) => [`return a ${operator} b${isFloat(type) ? " || isnan(b)" : ""} ? a : b;`],
  };
}

function saturate({ dialect, type, result, R }: Instance): string[] {
  const [low, high] = integerRange(result);
  const bound = (value: bigint): string => spellConstant(dialect, type, Number(value));
  const limit = (value: bigint): string => spellConstant(dialect, result, value);
  return [
    `if (x >= ${bound(high + 1n)}) return ${limit(high)};`,
    `return x > ${bound(low)} ? (${R})x : ${low === 0n ? "0" : `isnan(x) ? 0 : ${limit(low)}`};`,
  ];
}

const HELPERS = {
  min: extreme("<"),
  max: extreme(">"),
  clamp: {
    parameters: ["x", "low", "high"],
    body: () => ["x = x < high ? x : high;", "return x > low ? x : low;"],
  },
  safe_clamp: {
    why: "Gives low if the bounds cross, where the built-in clamp is undefined.",
    parameters: ["x", "low", "high"],
    body: ({ type }) => [
      isFloat(type) ? "return fmax(fmin(x, high), low);" : "return max(min(x, high), low);",
    ],
  },
  floor_div: {
    why: "Rounds down, where C rounds towards zero. b is positive.",
    parameters: ["a", "b"],
    body: () => ["return a / b - (a % b < 0);"],
  },
  floor_mod: {
    why: "The remainder of a division that rounds down.",
    parameters: ["a", "b"],
    body: ({ dialect, type }) =>
      isFloat(type)
        ? [`return a - b * ${mathName(dialect, "floor", type)}(a / b);`]
        : ["return a % b + (a % b < 0 ? b : 0);"],
  },
  euclid_div: {
    why: "Halide's division: the remainder is never negative, and dividing by 0 gives 0.",
    parameters: ["a", "b"],
    body: ({ T, U }) => [
      `if (b == 0 || b == -1) return (${T})((${U})a * (${U})b);`,
      "return a % b >= 0 ? a / b : a / b - (b > 0 ? 1 : -1);",
    ],
  },
  euclid_mod: {
    why: "Halide's remainder: it is never negative, and is 0 for a divisor of 0.",
    parameters: ["a", "b"],
    body: ({ T }) => [
      `const ${T} rest = b == 0 || b == -1 ? 0 : a % b;`,
      "return rest >= 0 ? rest : b > 0 ? rest + b : rest - b;",
    ],
  },
  safe_div: {
    why: "Dividing by 0 gives 0, as in Halide.",
    parameters: ["a", "b"],
    body: ({ type, T, U }) => [
      isSigned(type)
        ? `return b == 0 || b == -1 ? (${T})((${U})a * (${U})b) : a / b;`
        : "return b == 0 ? 0 : a / b;",
    ],
  },
  safe_mod: {
    why: "A divisor of 0 gives 0, as in Halide.",
    parameters: ["a", "b"],
    body: ({ type }) => [`return b == 0${isSigned(type) ? " || b == -1" : ""} ? 0 : a % b;`],
  },
  negate: {
    why: "Wraps at the least value, where NVIDIA's compiler gets a plain negation wrong.",
    parameters: ["x"],
    body: ({ T }) => [`return (${T})mul24((int)x, -1);`],
  },
  magnitude: {
    parameters: ["x"],
    body: ({ U }) => [`return x < 0 ? -(${U})x : (${U})x;`],
  },
  abs_diff: {
    parameters: ["a", "b"],
    body: ({ type, U }) => [
      isSigned(type)
        ? `return a > b ? (${U})a - (${U})b : (${U})b - (${U})a;`
        : "return a > b ? a - b : b - a;",
    ],
  },
  count_ones: {
    parameters: ["x"],
    body: ({ T }) => [`${T} count = 0;`, "for (; x != 0; x &= x - 1) count++;", "return count;"],
  },
  leading_zeros: {
    parameters: ["x"],
    body: ({ type, T }) => [
      `${T} count = ${bitsOf(type)};`,
      "for (; x != 0; x >>= 1) count--;",
      "return count;",
    ],
  },
  trailing_zeros: {
    parameters: ["x"],
    body: ({ dialect, type, T }) =>
      dialect === "opencl"
        ? [`return popcount((${T})(~x & (x - 1)));`]
        : [
            `${T} count = ${bitsOf(type)};`,
            `for (; x != 0; x = (${T})(x << 1)) count--;`,
            "return count;",
          ],
  },
  bits_as: {
    parameters: ["x"],
    body: ({ T, R }) => [`const union { ${T} from; ${R} to; } bits = {x};`, "return bits.to;"],
  },
  saturate: {
    why: "Truncates, and gives the nearest limit where a plain cast would be undefined.",
    parameters: ["x"],
    body: saturate,
  },
} satisfies Record<string, Helper>;

export type HelperName = keyof typeof HELPERS;

const TYPE_SUFFIX = /(_(to_)?(u?(char|short|int|long)|float|double)\d*)*$/;

export const HELPER_NAME = new RegExp(`^(${Object.keys(HELPERS).join("|")})${TYPE_SUFFIX.source}`);

function suffix(dialect: Dialect, type: ScalarType, lanes: number): string {
  return `_${spellType(dialect, type, lanes).replace(/_t$/, "")}`;
}

function identifierOf(name: HelperName, instance: Instance, lanes: number): string {
  const { dialect, type, result } = instance;
  if (name === "saturate") {
    return `${name + suffix(dialect, type, lanes)}_to${suffix(dialect, result, lanes)}`;
  }
  const named = name === "bits_as" ? result : type;
  return named === "i32" && lanes === 1 ? name : name + suffix(dialect, named, lanes);
}

export class Helpers {
  readonly #dialect: Dialect;
  readonly #used = new Map<string, (writer: Writer) => void>();

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  /** Gives the identifier of the version for these types, which the file will then define. */
  use(name: HelperName, type: ScalarType, lanes = 1, result = type): string {
    const dialect = this.#dialect;
    const [T, R] = [spellType(dialect, type), spellType(dialect, result)];
    const instance = { dialect, type, result, T, R, U: spellType(dialect, toUnsigned(type)) };
    const identifier = identifierOf(name, instance, lanes);
    if (!this.#used.has(identifier)) {
      const scalar = lanes > 1 ? this.use(name, type, 1, result) : undefined;
      this.#used.set(identifier, (writer) =>
        scalar === undefined
          ? writeScalar(writer, identifier, HELPERS[name], instance)
          : writeByLane(writer, identifier, HELPERS[name], instance.T + lanes, lanes, scalar),
      );
    }
    return identifier;
  }

  write(writer: Writer): void {
    for (const write of this.#used.values()) {
      writer.blank();
      write(writer);
    }
  }
}

function writeScalar(writer: Writer, identifier: string, helper: Helper, instance: Instance): void {
  if (helper.why !== undefined) {
    writeComment(writer, undefined, helper.why);
  }
  const parameters = helper.parameters.map((parameter) => `${instance.T} ${parameter}`);
  const linkage = instance.dialect === "c" ? "static inline " : "";
  const head = `${linkage}${instance.R} ${identifier}(${parameters.join(", ")})`;
  const body = helper.body(instance);
  const oneLine = `${head} { ${body.join(" ")} }`;
  if (body.length === 1 && oneLine.length <= LINE_WIDTH) {
    writer.line(undefined, oneLine);
    return;
  }
  writer.block(undefined, head, () => {
    for (const line of body) {
      writer.line(undefined, line);
    }
  });
}

function writeByLane(
  writer: Writer,
  identifier: string,
  helper: Helper,
  type: string,
  lanes: number,
  scalar: string,
): void {
  const parameters = helper.parameters.map((parameter) => `${type} ${parameter}`);
  const calls = Array.from({ length: lanes }, (_, lane) => {
    const args = helper.parameters.map((parameter) => `${parameter}.s${lane.toString(16)}`);
    return `${scalar}(${args.join(", ")})`;
  });
  writeBlock(writer, undefined, callDoc(`${type} ${identifier}`, parameters), () =>
    writeDoc(writer, undefined, concat("return ", callDoc(`(${type})`, calls), ";")),
  );
}
