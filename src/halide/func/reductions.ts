// Inline reductions: `sum`, `maximum`, `argmin` and their kind. Each defines a Func of the free
// variables of its operand, with one update, and reads it.

import { nth } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import type { BinaryOp, Expr, Variable } from "../../ir/expr.ts";
import { substituter, variablesOf } from "../../ir/traverse.ts";
import type { Call } from "../call.ts";
import { toExpr, tupleValue } from "../expr/expr-object.ts";
import { saturatingAdd } from "../expr/fixed-point.ts";
import { arithmetic, requireInteger } from "../expr/operators.ts";
import type { Functions } from "../object.ts";
import { typeLimit } from "../type.ts";
import type { Value } from "../value.ts";
import { define, domainsIn } from "./define.ts";
import { FuncObject } from "./func.ts";
import { RDomObject } from "./rdom.ts";

interface Reduction {
  start(operand: Expr, domain: readonly Expr[]): Expr[];
  step(current: readonly Expr[], operand: Expr, domain: readonly Expr[]): Expr[];
}

function findDomain(explicit: Value, operand: Expr, call: Call): RDomObject {
  if (explicit !== undefined) {
    return call.to(explicit, RDomObject, "an RDom");
  }
  const [domain, other] = domainsIn([operand], call);
  if (domain === undefined) {
    return call.refuse(
      "reduction-without-domain",
      `The operand of ${call.name} uses no RDom, so there is nothing to reduce over.`,
    );
  }
  if (other !== undefined) {
    call.refuse(
      "two-domains",
      `The operand of ${call.name} uses the RDoms ${domain.name} and ${other.name}. Say which to reduce over, as in ${call.name}(${domain.name}, e).`,
    );
  }
  return domain;
}

/** Maps each free variable to the Var that stands for it in the new Func. */
function freeVariables(operand: Expr, domain: RDomObject, call: Call): Map<Variable, Expr> {
  const free = new Map<Variable, Expr>();
  for (const variable of variablesOf([operand, ...domain.predicates])) {
    const role = call.session.roles.get(variable);
    if (role?.kind === "var") {
      free.set(variable, build.ref(variable));
    } else if (role?.kind === "rvar" && role.domain !== domain) {
      free.set(variable, build.ref(call.session.freshVar(variable.name.replace(".", "_"))));
    }
  }
  return free;
}

function reduce(reduction: Reduction, call: Call): Value {
  const args = call.args.filter((arg) => typeof arg !== "string" && !(arg instanceof FuncObject));
  if (args.length === 0 || args.length > 2) {
    call.usage("value", "rdom, value");
  }
  const given = toExpr(args.at(-1), call);
  const domain = findDomain(args.length === 2 ? args[0] : undefined, given, call);
  const free = freeVariables(given, domain, call);
  const func =
    call.find(FuncObject) ?? new FuncObject(call.session, call.span, call.findString(), call.name);
  if (func.isDefined) {
    call.refuse(
      "already-defined",
      `${call.name} needs a Func with no definition, and ${func.name} has one.`,
    );
  }
  const operand = substituter(free)(given);
  const place = [...free.values()];
  const indices = domain.variables.map(({ variable }) => build.ref(variable));
  define(func, place, reduction.start(operand, indices), call);
  const values = reduction.step(func.read(place, call), operand, indices);
  const isUsed = domainsIn(values, call).includes(domain);
  if (!isUsed) {
    const message = `The operand of ${call.name} does not use ${domain.name}, so it is taken once, as in Halide, and not at each point.`;
    call.session.report({ severity: "warning", code: "unused-domain", message, span: call.span });
  }
  define(func, place, values, call, isUsed ? domain : undefined);
  return tupleValue(func.read([...free.keys()].map(build.ref), call), call);
}

function folding(op: BinaryOp, start: (type: Expr["type"]) => Expr): Reduction {
  return {
    start: (operand) => [start(operand.type)],
    step: (current, operand) => [arithmetic(op, nth(current, 0), operand)],
  };
}

/** The coordinates, then the value. The first of equal values wins. */
function searching(better: "lt" | "gt"): Reduction {
  return {
    start: (operand, domain) => [
      ...domain.map(() => build.int(0)),
      typeLimit(operand.type, better === "lt" ? "max" : "min"),
    ],
    step: (current, operand, domain) => {
      const isBetter = build.compare(better, operand, nth(current, -1));
      return [...domain, operand].map((value, index) =>
        build.select(isBetter, value, nth(current, index)),
      );
    },
  };
}

export const REDUCTIONS: Functions = {
  sum: (call) =>
    reduce(
      folding("add", (type) => build.constant(type, 0)),
      call,
    ),
  saturating_sum: (call) => {
    const step: Reduction["step"] = (current, operand) => [
      saturatingAdd(nth(current, 0), requireInteger(operand, call)),
    ];
    return reduce({ start: (operand) => [build.constant(operand.type, 0)], step }, call);
  },
  product: (call) =>
    reduce(
      folding("mul", (type) => build.constant(type, 1)),
      call,
    ),
  minimum: (call) =>
    reduce(
      folding("min", (type) => typeLimit(type, "max")),
      call,
    ),
  maximum: (call) =>
    reduce(
      folding("max", (type) => typeLimit(type, "min")),
      call,
    ),
  argmin: (call) => reduce(searching("lt"), call),
  argmax: (call) => reduce(searching("gt"), call),
};
