// Halide's random numbers: a hash of the seed, the call, the definition and the coordinates,
// outermost first. The last two are known only when a Func is defined, so a placeholder stands for
// the hash until then.

import * as build from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import { rewriter } from "../../ir/traverse.ts";
import type { Call } from "../call.ts";
import type { Session } from "../session.ts";
import { toOptionalExpr } from "./expr-object.ts";
import type { ExprFunctions } from "./math.ts";
import { convert } from "./promote.ts";

const { add, mul } = build;

/** A quadratic that permutes the 32-bit words. */
function permute(word: Expr): Expr {
  return add(mul(add(mul(word, 1040796640), 1121052041), word), 576942909);
}

function shiftRight(word: Expr, count: number): Expr {
  return build.binary("shr", word, build.constant("u32", count));
}

function hash(terms: readonly Expr[]): Expr {
  let state: Expr | undefined;
  for (const term of terms) {
    const word = convert("u32", term);
    state = permute(state === undefined ? word : add(state, word));
  }
  const result = state ?? build.constant("u32", 0);
  return build.binary("xor", result, shiftRight(result, 16));
}

function randomWord(id: number, call: Call): Expr {
  call.expectCount(0, 1);
  const seed = toOptionalExpr(call.args[0], call);
  const placeholder = build.newVariable(call.name, "u32");
  const seeds = [...(seed === undefined ? [] : [seed]), build.int(id)];
  call.session.roles.set(placeholder, { kind: "random", seeds });
  return build.ref(placeholder);
}

function randomUint(call: Call): Expr {
  return randomWord(2 * call.session.counts.randomInts++ + 1, call);
}

export const RANDOM: ExprFunctions = {
  random_uint: randomUint,
  random_int: (call) => convert("i32", randomUint(call)),
  random_float: (call) => {
    const word = randomWord(2 * call.session.counts.randomFloats++, call);
    const oneToTwo = build.reinterpret("f32", build.or(shiftRight(word, 9), 127 << 23));
    return build.clamp(build.sub(oneToTwo, 1), 0, 1);
  },
};

/** Makes the function that puts hashes in place of the placeholders of one new definition. */
export function randomResolver(session: Session, free: readonly Variable[]): (expr: Expr) => Expr {
  const place = [build.int(session.counts.definitions++), ...free.toReversed().map(build.ref)];
  const resolve = rewriter((expr) => {
    const role = expr.kind === "var" ? session.roles.get(expr.variable) : undefined;
    return role?.kind === "random" ? hash([...role.seeds.map(resolve), ...place]) : expr;
  });
  return resolve;
}
