// Types a call of a built-in function.

import { defined, nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import { bitsOf, isFloat } from "../../ir/type.ts";
import { evaluateConstant } from "../evaluate.ts";
import {
  type AtomicOp,
  type Expr,
  type Printf,
  type Rounding,
  WORK_ITEM_FUNCTIONS,
  type WorkItemQuery,
} from "../tree.ts";
import {
  describeType,
  INT,
  NUMBER_TYPES,
  type NumberType,
  numberType,
  quoteType,
  SIZE_T,
  sizeOf,
  type Type,
  UINT,
  VOID,
} from "../types.ts";
import { type BuiltinCall, type CompileFunction, expectArgumentCount } from "./call.ts";
import { constant, convertImplicitly, convertNumber, expectNumber } from "./convert.ts";
import { checkHalfAccess } from "./half.ts";
import { checkImageAccess, checkImageQuery } from "./images.ts";
import { BUILTINS, type Builtin, joinLanes } from "./library.ts";
import { assignment, binary, vectorLiteral } from "./operators.ts";
import { letterType, type Overload, resolveOverload } from "./overloads.ts";
import { expectPointer, offset } from "./places.ts";

type Checker = (call: BuiltinCall, match: readonly string[], compile: CompileFunction) => Expr;

export const LOCAL_FENCE = 1;
export const GLOBAL_FENCE = 2;

const TYPE_NAME = "((?:u?(?:char|short|int|long)|float|double)(?:2|3|4|8|16)?)";

/** The built-ins that a signature cannot describe. */
const SPECIAL_FORMS: readonly (readonly [RegExp, Checker])[] = [
  [new RegExp(`^(${WORK_ITEM_FUNCTIONS.join("|")})$`), checkWorkItem],
  [new RegExp(`^convert_${TYPE_NAME}(_sat)?(?:_(rt[ezpn]))?$`), checkConvert],
  [new RegExp(`^as_${TYPE_NAME}$`), checkReinterpret],
  [/^vload(2|3|4|8|16)$/, checkVectorLoad],
  [/^vstore(2|3|4|8|16)$/, checkVectorStore],
  [/^atom(ic)?_(add|sub|xchg|cmpxchg|min|max|and|or|xor|inc|dec)$/, checkAtomic],
  [/^v(load|store)(a?)_half(2|3|4|8|16)?(?:_(rt[ezpn]))?$/, checkHalfAccess],
  [/^(read|write)_image(f|i|ui)$/, checkImageAccess],
  [/^get_image_(width|height|depth|dim|channel_data_type|channel_order)$/, checkImageQuery],
  [/^barrier$/, checkBarrier],
  [/^printf$/, checkPrintf],
  [/^shuffle(2?)$/, checkShuffle],
];

/** The names to suggest for a misspelt one. */
export const BUILTIN_NAMES = [
  ...WORK_ITEM_FUNCTIONS,
  "barrier",
  ...["f", "i", "ui"].flatMap((suffix) => [`read_image${suffix}`, `write_image${suffix}`]),
  ...BUILTINS.map(({ name }) => name),
];

export function checkBuiltin(call: BuiltinCall, compile: CompileFunction): Expr | undefined {
  const { name, args, span } = call;
  for (const [pattern, check] of SPECIAL_FORMS) {
    const match = pattern.exec(name);
    if (match !== null) {
      return check(call, match.slice(1), compile);
    }
  }
  const families = BUILTINS.filter((builtin) => builtin.name === name);
  return families.length === 0
    ? undefined
    : applyOverload(call, resolveOverload(name, families, args, span), compile);
}

function applyOverload(
  { name, args: given, span }: BuiltinCall,
  overload: Overload<Builtin>,
  compile: CompileFunction,
): Expr {
  const { family, generic, parameters, result } = overload;
  const { definition } = family;
  const converted = given.map((arg, index) => convertImplicitly(arg, nth(parameters, index)));
  if (definition.kind === "whole") {
    const body =
      definition.body(generic, parameters) ??
      refuse("no-overload", span, `OpenCL has no ${name} for ${quoteType(generic)}.`);
    const callee = compile(functionText(overload, body), span);
    return { kind: "call", type: result, callee, args: converted, isPerLane: false, span };
  }
  const widen = (type: Type): NumberType => ({ ...(type as NumberType), lanes: generic.lanes });
  const args = converted.map((arg) => convertNumber(arg, widen(arg.type)));
  const type = widen(result);
  if (definition.kind === "primitive") {
    return { kind: "primitive", type, name: definition.name, args, span };
  }
  const lane = (of: Type): NumberType => numberType(widen(of).scalar);
  const scalar = { family, generic: lane(generic), result: lane(result) };
  const text = functionText({ ...scalar, parameters: parameters.map(lane) }, definition.body);
  const callee = compile(text, span);
  return { kind: "call", type, callee, args, isPerLane: generic.lanes > 1, span };
}

function functionText(overload: Overload<Builtin>, body: string): string {
  const { family, generic, result, parameters } = overload;
  const bits = bitsOf(generic.scalar);
  const statements = (body.includes("return") ? body : `return ${body};`)
    .replace(/(?<=\b|\bas_|\bconvert_)[TSIUNMW](?=\b|_sat)/g, (letter) =>
      describeType(letterType(letter, generic)),
    )
    .replaceAll("BITS", String(bits))
    .replaceAll("FRACTION", bits === 64 ? "52" : "23");
  const list = parameters.map((type, index) => `${describeType(type)} ${"abcde"[index]}`);
  const name = `${family.name}_${describeType(generic)}`;
  return `${describeType(result)} ${name}(${list.join(", ")}) { ${statements} }`;
}

function checkWorkItem(call: BuiltinCall): Expr {
  expectArgumentCount(call, 1);
  const name = call.name as WorkItemQuery["name"];
  const dimension = convertImplicitly(nth(call.args, 0), UINT);
  return convertNumber({ kind: "workItem", type: UINT, name, dimension, span: call.span }, SIZE_T);
}

function soleNumber(call: BuiltinCall): { operand: Expr; from: NumberType } {
  expectArgumentCount(call, 1);
  const operand = nth(call.args, 0);
  return { operand, from: expectNumber(operand, `The argument of '${call.name}'`) };
}

function checkConvert(call: BuiltinCall, [name = "", sat, mode]: readonly string[]): Expr {
  const { span } = call;
  const { operand, from } = soleNumber(call);
  const type = defined(NUMBER_TYPES.get(name));
  if (from.lanes !== type.lanes || (sat !== undefined && isFloat(type.scalar))) {
    refuse("no-overload", span, `OpenCL has no ${call.name}(${describeType(from)}).`);
  }
  const rounding = mode as Rounding | undefined;
  return { kind: "convert", type, operand, saturates: sat !== undefined, rounding, span };
}

function checkReinterpret(call: BuiltinCall, [name = ""]: readonly string[]): Expr {
  const { operand, from } = soleNumber(call);
  const type = defined(NUMBER_TYPES.get(name));
  if (sizeOf(from) !== sizeOf(type) || from.scalar === "bool") {
    const message = `'${call.name}' needs ${sizeOf(type)} bytes, but ${quoteType(from)} has ${sizeOf(from)}.`;
    refuse("type-mismatch", call.span, message);
  }
  return { kind: "reinterpret", type, operand, span: call.span };
}

function vectorPlace({ name, args, span }: BuiltinCall, lanes: number): Expr {
  const base = nth(args, -1);
  const { target } = expectPointer(base);
  if (target.kind !== "number" || target.lanes > 1 || target.scalar === "bool") {
    const message = `'${name}' needs a pointer to scalars, not ${quoteType(base.type)}.`;
    refuse("type-mismatch", base.span, message);
  }
  const count = convertImplicitly(nth(args, -2), SIZE_T);
  const index = binary("*", count, constant(SIZE_T, lanes, span), span);
  const pointer = evaluateConstant(index) === 0n ? base : offset(base, index, 1, span);
  return { kind: "dereference", type: numberType(target.scalar, lanes), pointer, span };
}

function checkVectorLoad(call: BuiltinCall, [lanes]: readonly string[]): Expr {
  expectArgumentCount(call, 2);
  const place = vectorPlace(call, Number(lanes));
  // The wrapper keeps the result from being assigned to.
  return vectorLiteral(expectNumber(place, "A vector"), [place], call.span);
}

function checkVectorStore(call: BuiltinCall, [lanes]: readonly string[]): Expr {
  expectArgumentCount(call, 3);
  const { args, span } = call;
  const operand = assignment("=", vectorPlace(call, Number(lanes)), nth(args, 0), span);
  return { kind: "discard", type: VOID, operand, span };
}

function checkAtomic(call: BuiltinCall, [isCore, word]: readonly string[]): Expr {
  const { name, span } = call;
  const isStep = word === "inc" || word === "dec";
  expectArgumentCount(call, isStep ? 1 : word === "cmpxchg" ? 3 : 2);
  const pointer = nth(call.args, 0);
  const { target: type, space, isConst } = expectPointer(pointer);
  const scalars = ["i32", "u32", ...(isCore ? [] : ["i64", "u64"]), word === "xchg" && "f32"];
  if (type.kind !== "number" || type.lanes > 1 || !scalars.includes(type.scalar)) {
    const message = `'${name}' needs a pointer to int or uint, not ${quoteType(pointer.type)}.`;
    refuse("no-overload", pointer.span, message);
  }
  if (isConst || (space !== "global" && space !== "local")) {
    refuse("no-overload", pointer.span, `'${name}' needs writable __global or __local memory.`);
  }
  const op = (word === "inc" ? "add" : word === "dec" ? "sub" : word) as AtomicOp;
  const given = isStep ? [constant(type, 1, span)] : call.args.slice(1);
  const args = given.map((arg) => convertImplicitly(arg, type));
  return { kind: "atomic", type, op, pointer, args, span };
}

function checkBarrier(call: BuiltinCall): Expr {
  expectArgumentCount(call, 1);
  const flags = evaluateConstant(convertImplicitly(nth(call.args, 0), UINT));
  const fences = (flag: number): boolean => flags === undefined || (Number(flags) & flag) !== 0;
  const [fencesLocal, fencesGlobal] = [fences(LOCAL_FENCE), fences(GLOBAL_FENCE)];
  return { kind: "barrier", type: VOID, fencesLocal, fencesGlobal, span: call.span };
}

function checkPrintf({ args: [format, ...args], span }: BuiltinCall): Printf {
  if (format?.kind !== "string") {
    refuse("type-mismatch", format?.span ?? span, "printf needs a string literal as its format.");
  }
  return { kind: "printf", type: INT, format: format.text, args, span };
}

const FAULTS: ReadonlyMap<string, Printf["fault"]> = new Map([
  ["__out_of_bounds", "out-of-bounds"],
  ["__image_misuse", "image-misuse"],
] as const);

/** The calls by which the library reports a fault. They take what printf takes. */
export function checkFault(call: BuiltinCall): Expr | undefined {
  const fault = FAULTS.get(call.name);
  return fault && { ...checkPrintf(call), fault };
}

function checkShuffle(call: BuiltinCall, [two]: readonly string[], compile: CompileFunction): Expr {
  expectArgumentCount(call, two ? 3 : 2);
  const { name, args, span } = call;
  const source = expectNumber(nth(args, 0), `The argument of '${name}'`);
  const { lanes } = expectNumber(nth(args, -1), `The mask of '${name}'`);
  if (source.lanes % 2 !== 0 || lanes % 2 !== 0) {
    refuse("no-overload", span, `'${name}' needs vectors of 2, 4, 8 or 16 lanes.`);
  }
  const type = numberType(source.scalar, lanes);
  const names = two ? ["a", "b"] : ["a"];
  const types = [...names.map(() => source), letterType("U", type)];
  const list = [...names, "mask"].map((each, i) => `${describeType(nth(types, i))} ${each}`);
  const all = names.map((each) => joinLanes(source, ", ", (lane) => each + lane));
  const picks = joinLanes(
    type,
    ", ",
    (lane) => `all[mask${lane} % ${source.lanes * names.length}]`,
  );
  const text = `${describeType(type)} ${name}(${list.join(", ")}) {
    ${describeType(numberType(source.scalar))} all[] = {${all.join(", ")}};
    return (${describeType(type)})(${picks});
  }`;
  const given = args.map((arg, index) => convertImplicitly(arg, nth(types, index)));
  return { kind: "call", type, callee: compile(text, span), args: given, isPerLane: false, span };
}
