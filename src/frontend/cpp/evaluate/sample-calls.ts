// Finds the type of a call without making it.

import { HalideObject } from "../../../halide/value.ts";
import type { ExpressionOf, Name } from "../syntax/ast.ts";
import { callHalide } from "./bridge.ts";
import { typeOf } from "./convert.ts";
import { Closure, enterFunction, Functions, methodsNamed } from "./functions.ts";
import type { Site } from "./machine.ts";
import { resolveName } from "./names.ts";
import { Native } from "./native.ts";
import { castNumber, isArithmetic } from "./numbers.ts";
import { chooseOverload } from "./overloads.ts";
import {
  apiObject,
  exprSample,
  funcRefSample,
  isSymbolicSample,
  oneOf,
  sampleOfType,
} from "./sample-values.ts";
import { sampleElement, sampleMember, sampleOf, sampleOwner } from "./samples.ts";
import { newFrame, type Scope } from "./scope.ts";
import { NUMBER_TYPES, STRING, type Type, typeArgument } from "./types.ts";
import { EnumValue, Instance, load, type Operand, placeOf, type Value } from "./values.ts";

/** The library's functions and methods whose result has one type, whatever they are given. */
const FIXED_RESULTS: readonly (readonly [RegExp, Type])[] = [
  [/^(size|length|count|capacity|strlen|r?find|stoull?|strtoull?)$/, NUMBER_TYPES.u64],
  [/^(rand|atoi|stoi|strn?cmp|compare|s?n?printf|puts)$/, NUMBER_TYPES.i32],
  [/^(atoll?|stoll?|strtoll?)$/, NUMBER_TYPES.i64],
  [/^(stof|strtof)$/, NUMBER_TYPES.f32],
  [/^(atof|stod|strtod)$/, NUMBER_TYPES.f64],
  [/^(empty|has_value)$/, NUMBER_TYPES.bool],
  [/^(to_string|substr|c_str|str)$/, STRING],
];

const ELEMENT_METHODS = /^(at|front|back|top|value|value_or)$/;

/** Halide's API has no signatures, but these only read, and so are safe to call. */
const HALIDE_GETTERS = new Set(
  `width height channels dimensions dim min max extent stride left right top bottom size
  number_of_elements size_in_bytes type bits bytes lanes outputs defined value get get_target
  has_feature has_gpu_feature num_update_definitions`.split(/\s+/),
);

/** These make an Expr of numbers alone. */
const EXPR_MAKERS = /^(cast|saturating_cast|undef|make_\w+|random_\w+|[iuf]\d+(_sat)?|select)$/;

const TYPE_MAKERS = /^(U?Int|B?Float|Bool|type_of)$/;

function asFunctions(callee: Value, site: Site): Functions | undefined {
  if (callee instanceof Closure) {
    return new Functions([callee.function], callee);
  }
  if (callee instanceof Instance) {
    return new Functions(methodsNamed(callee.type, "operator()", site), { self: callee });
  }
  return callee instanceof Functions ? callee : undefined;
}

/** An `auto` result is known only if the body starts with its `return`. */
function sampleOwn({ overloads, context }: Functions, args: Operand[], site: Site): Operand {
  const instance = chooseOverload(overloads, args, site, context)?.instance;
  const declared = sampleOfType(instance?.result);
  const body = instance?.function.syntax.body;
  const [first] = body?.kind === "block" ? body.body : [];
  const returned = first?.kind === "return" ? first.value : undefined;
  if (declared !== undefined || instance === undefined || returned === undefined) {
    return declared;
  }
  const slots = instance.parameters.map((type, index) =>
    placeOf(sampleOfType(type) ?? args[index]),
  );
  const scope = enterFunction(instance, newFrame(context.self, context.captures, slots));
  return site.machine.budget.call(site.span, () => sampleOf(returned, scope));
}

function sampleNative(native: Native, args: Operand[], site: Site): Operand {
  if (native.isMath) {
    const isSymbolic = args.some((argument) => isSymbolicSample(argument, site));
    return isSymbolic ? exprSample(site) : native.call(args, site);
  }
  return sampleOfType(FIXED_RESULTS.find(([names]) => names.test(native.name))?.[1]);
}

/** A Func, an input or a Buffer at some coordinates. */
function sampleAccess(object: HalideObject, args: Operand[], site: Site): Operand {
  const array = args.every(isArithmetic) ? site.machine.halide.arrayOf(object) : undefined;
  if (array !== undefined) {
    return castNumber(1, array.type);
  }
  const isReadOnly = object.className === "ImageParam" || object.className === "Buffer";
  return isReadOnly ? exprSample(site) : funcRefSample(site);
}

function sampleHalideFunction(name: Name, args: Operand[], site: Site): Operand {
  // The name may be Halide's and <cmath>'s at once, and numbers choose the second.
  const math = site.machine.library.globals.find(name.text, site);
  if (math?.kind === "value" && math.operand instanceof Native && args.every(isArithmetic)) {
    return sampleNative(math.operand, args, site);
  }
  if (name.text === "evaluate") {
    return undefined;
  }
  if (TYPE_MAKERS.test(name.text)) {
    return callHalide(apiObject("Int", site), [32], site);
  }
  const isExpr = EXPR_MAKERS.test(name.text) || args.some((one) => isSymbolicSample(one, site));
  return isExpr ? exprSample(site) : undefined;
}

export function sampleCall({ callee, args, span }: ExpressionOf<"call">, scope: Scope): Operand {
  const site = scope.site(span);
  const entity = callee.kind === "name" ? resolveName(callee.name, scope) : undefined;
  if (entity?.kind === "type") {
    return sampleOfType(entity.type);
  }
  const name = callee.kind === "name" || callee.kind === "member" ? callee.name : undefined;
  const owner = callee.kind === "member" ? sampleOwner(callee, scope) : undefined;
  const element = ELEMENT_METHODS.test(name?.text ?? "") ? sampleElement(owner, site) : undefined;
  if (element !== undefined) {
    return element;
  }
  const sampledCallee =
    callee.kind === "member" ? sampleMember(owner, callee.name, site) : sampleOf(callee, scope);
  const target = load(sampledCallee);
  const samples = args.map((argument) => {
    const sample = argument.kind === "expansion" ? undefined : sampleOf(argument, scope);
    return load(sample) instanceof EnumValue ? sample : (oneOf(sample, site) ?? sample);
  });
  const functions = asFunctions(target, site);
  if (functions !== undefined) {
    return sampleOwn(functions, samples, site);
  }
  if (target instanceof Native) {
    return sampleNative(target, samples, site);
  }
  if (!(target instanceof HalideObject)) {
    const type = typeOf(sampledCallee, site);
    const signature = type.kind === "library" ? typeArgument(type, 0) : undefined;
    return signature?.kind === "signature" ? sampleOfType(signature.result) : undefined;
  }
  if (target.className !== "function" || name === undefined) {
    return sampleAccess(target, samples, site);
  }
  const isMethod = callee.kind === "member" || entity?.kind === "inherited";
  if (!isMethod) {
    return sampleHalideFunction(name, samples, site);
  }
  if (name.text === "natural_vector_size") {
    return sampleOfType(NUMBER_TYPES.i32);
  }
  // Whatever has a dimension has dimension 0.
  const firsts = samples.map((sample) => (isArithmetic(sample) ? 0 : sample));
  return HALIDE_GETTERS.has(name.text) ? callHalide(target, firsts, site) : undefined;
}
