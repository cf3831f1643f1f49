// Chooses among the overloads of a built-in, by the rules that OpenCL compilers take from C++.
//
// A signature is a result and its parameters, such as "T T S". Each is a type's name or a letter:
//   T  the generic type              S  one lane of T
//   I  signed integers as wide as T  U  unsigned integers as wide as T
//   N  ints, with T's lanes          M  what comparing two Ts gives
//   W  integers twice as wide as T   *T a pointer to T, in any address space

import { defined } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import { bitsOf, findType, isFloat, isSigned, type ScalarType, toUnsigned } from "../../ir/type.ts";
import type { Expr } from "../tree.ts";
import {
  describeType,
  INT,
  lanesOf,
  maskType,
  NUMBER_TYPES,
  type NumberType,
  numberType,
  sameType,
  type Type,
  VOID,
} from "../types.ts";
import { promotedType } from "./convert.ts";

export interface Family {
  /** What the lanes of T may be. */
  readonly scalars: readonly ScalarType[];
  readonly signatures: readonly string[];
}

export interface Overload<F extends Family> {
  readonly family: F;
  readonly generic: NumberType;
  readonly result: Type;
  readonly parameters: readonly Type[];
}

export function letterType(letter: string, generic: NumberType): NumberType {
  const { scalar, lanes } = generic;
  switch (letter) {
    case "T":
      return generic;
    case "S":
      return numberType(scalar);
    case "I":
      return maskType(generic);
    case "U":
      return numberType(toUnsigned(maskType(generic).scalar), lanes);
    case "N":
      return numberType("i32", lanes);
    case "M":
      return lanes === 1 ? INT : maskType(generic);
    case "W": {
      const wide = findType(isSigned(scalar) ? "int" : "uint", 2 * bitsOf(scalar));
      return numberType(defined(wide), lanes);
    }
    default:
      return defined(NUMBER_TYPES.get(letter));
  }
}

function instantiate<F extends Family>(
  family: F,
  signature: string,
  generic: NumberType,
  args: readonly Expr[],
): Overload<F> {
  const [result = VOID, ...parameters] = signature.split(" ").map((word, position): Type => {
    if (!word.startsWith("*")) {
      return word === "void" ? VOID : letterType(word, generic);
    }
    const given = args[position - 1]?.type;
    const space = given?.kind === "pointer" ? given.space : "private";
    return { kind: "pointer", target: letterType(word.slice(1), generic), space, isConst: false };
  });
  return { family, generic, result, parameters };
}

/** Lower is better: the same type, a promotion, a conversion, a scalar made a vector. */
function conversionCost(from: Type, to: Type): number {
  if (from.kind === "pointer" && to.kind === "pointer") {
    return sameType(from.target, to.target) ? 0 : Infinity;
  }
  if (sameType(from, to)) {
    return 0;
  }
  if (from.kind !== "number" || to.kind !== "number" || from.lanes > 1) {
    return Infinity;
  }
  if (to.lanes > 1) {
    return 3;
  }
  const promoted = from.scalar === "f32" ? "f64" : promotedType(from).scalar;
  return promoted === to.scalar ? 1 : 2;
}

export function resolveOverload<F extends Family>(
  name: string,
  families: readonly F[],
  args: readonly Expr[],
  span: Span,
): Overload<F> {
  const widths = args.map(({ type }) => lanesOf(type.kind === "pointer" ? type.target : type));
  const lanes = Math.max(1, ...widths);
  const viable = families
    .flatMap((family) => family.signatures.map((signature) => ({ family, signature })))
    .flatMap(({ family, signature }) =>
      family.scalars.map((s) => instantiate(family, signature, numberType(s, lanes), args)),
    )
    .filter(({ parameters }) => parameters.length === args.length)
    .map((overload) => ({
      overload,
      costs: overload.parameters.map((type, i) => conversionCost(defined(args[i]).type, type)),
    }))
    .filter(({ costs }) => costs.every(Number.isFinite));
  const unbeaten = viable.filter(({ costs }) =>
    viable.every((other) => costs.every((cost, i) => cost <= defined(other.costs[i]))),
  );
  const [best] = unbeaten;
  if (best !== undefined && unbeaten.every((o) => sameParameters(o.overload, best.overload))) {
    return best.overload;
  }
  const call = `${name}(${args.map((arg) => describeType(arg.type)).join(", ")})`;
  if (name === "abs" && args.some(({ type }) => type.kind === "number" && isFloat(type.scalar))) {
    refuse("no-overload", span, `OpenCL has no ${call}. Use fabs.`);
  }
  return viable.length === 0
    ? refuse("no-overload", span, `OpenCL has no ${call}.`)
    : refuse("ambiguous-call", span, `The call ${call} is ambiguous. Cast its arguments.`);
}

function sameParameters(a: Overload<Family>, b: Overload<Family>): boolean {
  return a.parameters.every((type, index) => sameType(type, defined(b.parameters[index])));
}
