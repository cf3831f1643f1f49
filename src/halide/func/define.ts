// Adds a definition to a Func, after checking every rule that can be checked without a schedule.

import { nth } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import { checkDepth } from "../../ir/depth.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import { checkLimit } from "../../ir/limits.ts";
import type { Definition } from "../../ir/pipeline.ts";
import { forEachVariable, memoryReadsOf, nodesOf, variablesOf } from "../../ir/traverse.ts";
import { isFloat } from "../../ir/type.ts";
import { type Call, counted } from "../call.ts";
import { convert, holdsValue } from "../expr/promote.ts";
import { randomResolver } from "../expr/random.ts";
import { exprText } from "../expr/text.ts";
import { StageObject } from "../schedule/stage.ts";
import { describeTypes } from "../type.ts";
import { FuncObject, toCoordinates } from "./func.ts";
import { packetOf } from "./packet.ts";
import type { RDomObject } from "./rdom.ts";
import { countImplicit, expandPlaceholder } from "./var.ts";

const DEFINITION_STEPS = 3_000;
const NODE_STEPS = 50;

export function expressionsOf({ args, values, predicates, domain }: Definition): Expr[] {
  return [...args, ...values, ...predicates, ...domain.flatMap(({ min, extent }) => [min, extent])];
}

function isVariable(expr: Expr | undefined, variable: Variable): boolean {
  return expr?.kind === "var" && expr.variable === variable;
}

/** The Func's own variables that stand in their own places. */
export function pureVariables(func: FuncObject, args: readonly Expr[]): Variable[] {
  return func.variables.filter((variable, index) => isVariable(args[index], variable));
}

function asVar(expr: Expr, call: Call): Variable | undefined {
  const isVar = expr.kind === "var" && call.session.roles.get(expr.variable)?.kind === "var";
  return isVar ? expr.variable : undefined;
}

function checkBound(
  func: FuncObject,
  exprs: readonly Expr[],
  pure: readonly Variable[],
  call: Call,
): void {
  const name = func.givenName;
  for (const variable of variablesOf(exprs)) {
    if (call.session.roles.get(variable)?.kind !== "var" || pure.includes(variable)) {
      continue;
    }
    const place = func.variables.map((own) => own.name).join(", ");
    const advice = func.isDefined
      ? `An update can loop only over an RDom, and over Vars that stand on its left exactly as in ${name}(${place}).`
      : `Add ${variable.name.startsWith("_") ? "_" : "it"} to the coordinates on the left.`;
    call.refuse(
      "unbound-variable",
      `This definition of ${name} uses the Var ${variable.name}, which it does not loop over. ${advice}`,
    );
  }
}

export function domainsIn(exprs: readonly Expr[], call: Call): RDomObject[] {
  const variables = variablesOf(exprs);
  const domains = new Set<RDomObject>();
  for (const variable of variables) {
    const role = call.session.roles.get(variable);
    if (role?.kind === "rvar") {
      domains.add(role.domain);
    } else if (role?.kind === "random") {
      forEachVariable(role.seeds, (seeded) => variables.add(seeded));
    }
  }
  return [...domains];
}

/** Checks the values against the Func's types. A constant that fits is converted. */
function fitValues(func: FuncObject, values: readonly Expr[], call: Call): readonly Expr[] {
  const { types = values.map((value) => value.type) } = func.signature;
  const fitted = values.map((value, index) => {
    const type = types[index] ?? value.type;
    const fits = value.kind === "const" && (isFloat(type) || holdsValue(type, value.value));
    return fits || value.kind === "undef" ? retype(type, value) : value;
  });
  const given = describeTypes(fitted.map((value) => value.type));
  const wanted = describeTypes(types);
  if (given !== wanted) {
    const [reason, alternative] = func.isDefined
      ? ["its first definition made it", `, or make the first definition ${given}`]
      : ["it is declared as", ""];
    call.refuse(
      "definition-type",
      `This gives ${func.givenName} a value of type ${given}, but ${reason} ${wanted}. Cast the value to ${wanted}${alternative}.`,
    );
  }
  return fitted;
}

function retype(type: Expr["type"], value: Expr): Expr {
  return value.kind === "undef" ? build.undef(type) : convert(type, value);
}

function toPureVariables(func: FuncObject, args: readonly Expr[], call: Call): Variable[] {
  const name = func.givenName;
  const variables = args.map(
    (arg) =>
      asVar(arg, call) ??
      call.refuse(
        "impure-definition",
        `The first definition of ${name} must have only Vars on its left, but it has ${exprText(arg)}. Define ${name} everywhere first, and then update it.`,
      ),
  );
  const repeated = variables.find((variable, index) => variables.indexOf(variable) !== index);
  if (repeated !== undefined) {
    call.refuse(
      "repeated-variable",
      `The Var ${repeated.name} stands twice on the left of ${name}. Use a different Var for each dimension.`,
    );
  }
  const { dimensions = variables.length } = func.signature;
  if (dimensions !== variables.length) {
    call.refuse(
      "wrong-arity",
      `${name} is declared with ${counted(dimensions, "dimension")}, but it is defined with ${variables.length} here.`,
    );
  }
  return variables;
}

function definePure(
  func: FuncObject,
  args: readonly Expr[],
  given: readonly Expr[],
  call: Call,
): StageObject {
  const variables = toPureVariables(
    func,
    expandPlaceholder(args, countImplicit(given), call),
    call,
  );
  const values = fitValues(func, given, call).map(randomResolver(call.session, variables));
  checkBound(func, values, variables, call);
  const [domain] = domainsIn(values, call);
  if (domain !== undefined) {
    call.refuse(
      "rdom-in-pure-definition",
      `The first definition of ${func.givenName} cannot use the RDom ${domain.name}. Wrap the value in sum(), or give ${func.givenName} a starting value and then update it.`,
    );
  }
  func.variables = variables;
  func.signature = { types: values.map((value) => value.type), dimensions: variables.length };
  func.schedule.storage = variables.map((_, dimension) => ({ dimension }));
  call.session.definedFuncs.push(func);
  const coordinates = variables.map(build.ref);
  const definition = { args: coordinates, values, domain: [], predicates: [], span: call.span };
  return addStage(func, { ...definition, packet: packetOf(definition, call) });
}

/** Each point of a pure dimension must be independent of the others. */
function checkSelfReads(func: FuncObject, definition: Definition, call: Call): void {
  const pure = pureVariables(func, definition.args);
  for (const node of memoryReadsOf(expressionsOf(definition))) {
    if (node.kind !== "read" || !func.isReadBy(node)) {
      continue;
    }
    const moved = pure.find((own) => !isVariable(node.args[func.variables.indexOf(own)], own));
    if (moved !== undefined) {
      call.refuse(
        "impure-self-reference",
        `This update of ${func.givenName} loops over the Var ${moved.name}, so it can read itself only at that same ${moved.name}, not as ${exprText(node)}. To scan along that dimension, use an RDom in place of ${moved.name}.`,
      );
    }
  }
}

function defineUpdate(
  func: FuncObject,
  given: readonly Expr[],
  values: readonly Expr[],
  call: Call,
  over?: RDomObject,
): StageObject {
  const name = func.givenName;
  if (func.firstReader !== undefined || func.image !== undefined || func.standIns.length > 0) {
    const user =
      func.firstReader === undefined
        ? "it is already in use"
        : `${func.firstReader.givenName} already reads it`;
    call.refuse(
      "update-after-use",
      `${name} cannot be updated here, because ${user}. Give ${name} all its updates before anything reads it, or use a new Func.`,
    );
  }
  const args = toCoordinates(given, func.variables.length, name, call);
  const [used = over] = domainsIn([...args, ...values], call);
  const predicates = used?.predicates ?? [];
  const domain = used?.variables ?? [];
  const pure = pureVariables(func, args);
  const resolve = randomResolver(call.session, [...pure, ...domain.map((one) => one.variable)]);
  const definition: Definition = {
    args: args.map(resolve),
    values: fitValues(func, values, call).map(resolve),
    domain,
    predicates: predicates.map(resolve),
    span: call.span,
  };
  const domains = domainsIn(expressionsOf(definition), call);
  if (domains.length > 1) {
    call.refuse(
      "two-domains",
      `This update of ${name} uses two RDoms, ${nth(domains, 0).name} and ${nth(domains, 1).name}, but it can loop over only one. Make one RDom with the dimensions of both.`,
    );
  }
  checkBound(func, expressionsOf(definition), pure, call);
  checkSelfReads(func, definition, call);
  if (used !== undefined) {
    used.isUsed = true;
  }
  return addStage(func, { ...definition, packet: packetOf(definition, call) });
}

export function addStage(func: FuncObject, definition: Definition): StageObject {
  checkLimit("tupleValues", definition.values.length, definition.span, "The Tuple is too long");
  for (const node of memoryReadsOf(expressionsOf(definition))) {
    if (node.kind === "read" && node.source.kind === "func" && !func.isReadBy(node)) {
      func.session.funcOf(node.source).firstReader ??= func;
    }
  }
  const nodes = nodesOf(expressionsOf(definition));
  func.session.options.budget.step(definition.span, DEFINITION_STEPS + NODE_STEPS * nodes.size);
  checkDepth(nodes, definition.span);
  const stage = StageObject.of(func, definition);
  func.stages.push(stage);
  func.session.host.observer?.defined(func, definition.span);
  return stage;
}

/** An update loops over the RDom that it uses, or else over the one given. */
export function define(
  func: FuncObject,
  args: readonly Expr[],
  values: readonly Expr[],
  call: Call,
  over?: RDomObject,
): StageObject {
  return func.isDefined
    ? defineUpdate(func, args, values, call, over)
    : definePure(func, args, values, call);
}

/** `f(x) += e` on a Func with no definition starts it at 0, and `*=` at 1. */
export function defineStart(
  func: FuncObject,
  args: readonly Expr[],
  operands: readonly Expr[],
  operator: string,
  call: Call,
): void {
  const expanded = expandPlaceholder(args, countImplicit(operands), call);
  const pure = expanded.map((arg, index) => {
    const variable = asVar(arg, call);
    const isFirst =
      variable !== undefined && expanded.findIndex((e) => isVariable(e, variable)) === index;
    return isFirst ? arg : build.ref(call.session.freshVar("v"));
  });
  const start = operator === "*=" || operator === "/=" ? 1 : 0;
  const values = operands.map((operand, index) =>
    build.constant(func.signature.types?.[index] ?? operand.type, start),
  );
  definePure(func, pure, values, call);
}

/** A new Func. It has the given name unless a variable of the program's labels it. */
export function lambda(
  name: string,
  args: readonly Expr[],
  values: readonly Expr[],
  call: Call,
): FuncObject {
  const func = new FuncObject(call.session, call.span, undefined, name);
  definePure(func, args, values, call);
  return func;
}
