// Compiles expressions to closures. Names and types are resolved here, once; what an operator or a
// call does depends on the values that reach it.

import { HalideObject } from "../../../halide/value.ts";
import { unreachable } from "../../../ir/assert.ts";
import { OBJECT_STEPS } from "../../../ir/budget.ts";
import type { Expression, ExpressionOf, Name, Operator } from "../syntax/ast.ts";
import { hostView, isApiFunction } from "./bridge.ts";
import { compileCall } from "./calls.ts";
import { compileConditional } from "./conditional.ts";
import { cast } from "./construct.ts";
import { isTrue } from "./convert.ts";
import { Functions } from "./functions.ts";
import { staticFactory } from "./generators.ts";
import { compileBraces, compileInitializer, packScopes } from "./initializers.ts";
import { fieldOf } from "./instances.ts";
import { labelled } from "./labels.ts";
import { compileLambda } from "./lambdas.ts";
import { fail, type Site } from "./machine.ts";
import { inheritedMember, memberOf } from "./members.ts";
import { CArray, Element, pointerToPlace } from "./memory.ts";
import {
  findEntity,
  resolveName,
  resolveQualifiers,
  resolveTemplateArguments,
  resolveType,
} from "./names.ts";
import { calculate, calculateInts, isArithmetic, makeNumber, makeSize } from "./numbers.ts";
import {
  addressOf,
  assign,
  binary,
  dereference,
  followArrow,
  step,
  subscript,
  unary,
} from "./operators.ts";
import type { Code, Entity, Scope } from "./scope.ts";
import { arrayLengthOf, sizeOf } from "./sizes.ts";
import type { Usage } from "./undeclared.ts";
import { Instance, load, type Operand, type Value, Variable } from "./values.ts";
import { compileVariableInitializer } from "./variables.ts";

/** What `new` makes may be kept, and the garbage collector then goes over it many times. */
const NEW_STEPS = 10 * OBJECT_STEPS;

export function compileExpression(expression: Expression, scope: Scope, usage?: Usage): Code {
  const site = scope.site(expression.span);
  scope.machine.compiledOperations++;
  const compile = (inner: Expression): Code => compileExpression(inner, scope);
  switch (expression.kind) {
    case "number":
      return constant(makeNumber(expression.type, expression.value));
    case "string":
      return constant(expression.value);
    case "nullptr":
      return constant(null);
    case "this":
      return compileThis(scope, site);
    case "name":
      return compileEntity(
        resolveName(expression.name, scope, usage ?? { kind: "value" }),
        expression.name,
        scope,
      );
    case "unary": {
      const { operator } = expression;
      const operand = compile(expression.operand);
      if (operator === "*" || operator === "&") {
        const apply = operator === "*" ? dereference : addressOf;
        return (frame) => apply(operand(frame), site);
      }
      return (frame) => unary(operator, operand(frame), site);
    }
    case "step":
      return compileStep(expression, scope);
    case "binary": {
      const length = arrayLengthOf(expression, scope);
      if (length !== undefined) {
        return constant(length);
      }
      return compileBinary(
        expression.operator,
        compile(expression.left),
        compile(expression.right),
        site,
      );
    }
    case "assign":
      return compileAssignment(expression, scope);
    case "conditional":
      return compileConditional(expression, scope);
    case "call":
      return compileCall(expression, scope, usage?.kind === "defined");
    case "index": {
      const [object, index] = [compile(expression.object), compile(expression.index)];
      return (frame) => subscript(object(frame), index(frame), site);
    }
    case "member":
      return compileMember(expression, scope);
    case "cast": {
      const type = resolveType(expression.type, scope, expression.span);
      const operand = compile(expression.operand);
      return (frame) => cast(operand(frame), type, site, expression.isDynamic);
    }
    case "construct": {
      const type = resolveType(expression.type, scope, expression.span);
      const make = compileInitializer(type, expression.initializer, scope, expression.span);
      return (frame) => make(frame).get();
    }
    case "new": {
      const make = compileVariableInitializer(expression, scope);
      return (frame) => {
        site.machine.budget.step(site.span, NEW_STEPS);
        const place = make(frame);
        const value = place.get();
        return value instanceof CArray ? value.decay() : pointerToPlace(place);
      };
    }
    case "braces":
      return compileBraces(expression.items, scope);
    case "designated":
      return fail(site, "syntax", "A designator can stand only in braces.");
    case "sizeof":
      return constant(sizeOf(expression, scope));
    case "packSize": {
      const pack = findEntity(expression.name, scope);
      return pack.kind === "pack"
        ? constant(makeSize(pack.entities.length))
        : fail(site, "type-mismatch", `${expression.name.text} is not a pack.`);
    }
    case "fold":
      return compileFold(expression, scope);
    case "lambda":
      return compileLambda(expression, scope);
    default:
      return unreachable(expression);
  }
}

function constant(operand: Operand): Code {
  return () => operand;
}

function compileThis({ class: type }: Scope, site: Site): Code {
  return ({ self }) =>
    self && type
      ? pointerToPlace(new Variable(type, self))
      : fail(site, "undeclared", "`this` is used outside a method.");
}

export function compileEntity(entity: Entity, name: Name, scope: Scope): Code {
  const site = scope.site(name.span);
  const skipped = (): never =>
    fail(site, "undeclared", `${name.text} is used before its declaration has run.`);
  switch (entity.kind) {
    case "local": {
      const { slot, routine } = entity;
      // A method of a local class sees the constants of the function around it.
      return routine === scope.routine
        ? (frame) => frame.slots[slot] ?? skipped()
        : constant(routine.frame.slots[slot] ?? skipped());
    }
    case "capture":
      return (frame) => frame.captures[entity.index] ?? skipped();
    case "value":
      return constant(entity.operand);
    case "field":
      return (frame) => fieldOf(frame.self, entity.field, site);
    case "inherited": {
      const factory = staticFactory(name, scope);
      return (frame) =>
        factory ??
        inheritedMember(frame.self, entity.name, site) ??
        fail(site, "undeclared", `${name.text} is not a member of this object.`);
    }
    case "functions": {
      const explicit = name.args && resolveTemplateArguments(name.args, scope, name.span);
      const isQualified = name.qualifiers.length > 0;
      return ({ self }) => new Functions(entity.overloads, { self, explicit, isQualified });
    }
    case "pack":
      return fail(site, "syntax", `The pack ${name.text} must be expanded with \`...\`.`);
    default:
      return fail(site, "type-mismatch", `${name.text} is a ${entity.kind}, not a value.`);
  }
}

function compileMember(
  { object, name, isArrow, span }: ExpressionOf<"member">,
  scope: Scope,
): Code {
  const site = scope.site(name.span);
  const owner = compileExpression(object, scope, { kind: "object" });
  const qualifier = resolveQualifiers(name.qualifiers, scope);
  // Loops ask one Buffer for its width again and again, so the last method found is kept.
  let last: { readonly owner: Value; readonly method: HalideObject } | undefined;
  return (frame) => {
    const operand = isArrow ? followArrow(owner(frame), scope.site(span)) : owner(frame);
    const value = load(operand);
    if (last !== undefined && last.owner === value) {
      return last.method;
    }
    const member = memberOf(operand, name, site, qualifier);
    const isMethod = isApiFunction(member);
    last = isMethod && value instanceof HalideObject ? { owner: value, method: member } : undefined;
    return member;
  };
}

/** Whether `&&` and `||` on a value are function calls, which evaluate both sides. */
function overloadsLogic(value: Value, operator: Operator, site: Site): boolean {
  if (typeof value === "boolean") {
    return false;
  }
  if (value instanceof Instance) {
    const name = `operator${operator}`;
    return site.machine.functions.has(name) || value.type.scope.find(name, site) !== undefined;
  }
  return hostView(value, site) instanceof HalideObject;
}

function compileBinary(operator: Operator | ",", left: Code, right: Code, site: Site): Code {
  if (operator === ",") {
    return (frame) => {
      left(frame);
      return right(frame);
    };
  }
  if (operator === "&&" || operator === "||") {
    return (frame) => {
      const a = load(left(frame));
      const isDecided =
        !overloadsLogic(a, operator, site) && isTrue(a, site) === (operator === "||");
      if (isDecided) {
        return operator === "||";
      }
      const b = load(right(frame));
      return overloadsLogic(a, operator, site) || overloadsLogic(b, operator, site)
        ? binary(operator, a, b, site)
        : isTrue(b, site);
    };
  }
  return (frame) => {
    const first = left(frame);
    const a = load(first);
    const second = right(frame);
    const b = load(second);
    if (typeof a === "number" && typeof b === "number") {
      return calculateInts(operator, a, b) ?? calculate(operator, a, b, site);
    }
    return isArithmetic(a) && isArithmetic(b)
      ? calculate(operator, a, b, site)
      : binary(operator, first, second, site);
  };
}

function compileStep(
  { operator, operand, isPrefix, span }: ExpressionOf<"step">,
  scope: Scope,
): Code {
  const site = scope.site(span);
  const target = compileExpression(operand, scope);
  const change = operator === "++" ? 1 : -1;
  return (frame) => {
    const place = target(frame);
    if (!(place instanceof Variable) || typeof place.value !== "number") {
      return step(place, operator, isPrefix, site);
    }
    const before = place.value;
    place.value = (before + change) | 0;
    return isPrefix ? place : before;
  };
}

/** The variable or field that an assignment's target is, or is an element of. */
function targetName(target: Expression): string | undefined {
  if (target.kind === "index") {
    return targetName(target.object);
  }
  return target.kind === "name" || target.kind === "member" ? target.name.text : undefined;
}

function compileAssignment(
  { operator, target, value, span }: ExpressionOf<"assign">,
  scope: Scope,
): Code {
  const site = scope.site(span);
  const left = compileExpression(
    target,
    scope,
    target.kind === "call" ? { kind: "defined" } : { kind: "object" },
  );
  const right = compileExpression(value, scope);
  const name = targetName(target);
  return (frame) => {
    // As in C++17, the right side comes first.
    const source = right(frame);
    const plain = load(source);
    const result = assign(left(frame), operator, isArithmetic(plain) ? plain : source, site);
    if (
      name !== undefined &&
      (result instanceof Variable || result instanceof Element) &&
      !isArithmetic(result.get())
    ) {
      labelled(
        result,
        result instanceof Element && target.kind === "index" ? `${name}_${result.index}` : name,
        site,
      );
    }
    return result;
  };
}

function compileFold(
  { operator, isLeftFold, sides, span }: ExpressionOf<"fold">,
  scope: Scope,
): Code {
  const site = scope.site(span);
  const packs = sides.map(({ names }) => packScopes(names, scope, span));
  const terms = sides.flatMap(({ pattern }, index) =>
    (packs[index] ?? [scope]).map((inner) => compileExpression(pattern, inner)),
  );
  if (terms.length === 0) {
    const empty = new Map<string, Value>([
      ["&&", true],
      ["||", false],
      [",", undefined],
    ]);
    return empty.has(operator)
      ? constant(empty.get(operator))
      : fail(site, "wrong-arguments", `An empty pack cannot be folded with ${operator}.`);
  }
  return isLeftFold || packs[0] === undefined
    ? terms.reduce((left, right) => compileBinary(operator, left, right, site))
    : terms.reduceRight((right, left) => compileBinary(operator, left, right, site));
}
