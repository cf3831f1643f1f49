// `GeneratorParam`: a value fixed while the pipeline is built, which the user may override as text.

import { evaluateCast } from "../../ir/arithmetic.ts";
import type { GeneratorSetting } from "../../ir/pipeline.ts";
import { isFloat, SCALAR_TYPES, type ScalarType, shortestText, typeName } from "../../ir/type.ts";
import { type Call, isList, isNumber, unwrap } from "../call.ts";
import { holdsValue } from "../expr/promote.ts";
import { type ClassSpec, Instance, instanceMembers } from "../object.ts";
import type { AssignmentOperator } from "../protocol.ts";
import { LoopLevelObject } from "../schedule/loop-level.ts";
import { TARGET_CLASS, TargetObject } from "../target.ts";
import { TypeObject, typeValue } from "../type.ts";
import { hostBool, hostNumber, type Value } from "../value.ts";

export class GeneratorParamObject extends Instance {
  readonly className = "GeneratorParam";

  constructor(
    readonly name: string,
    public value: Value,
  ) {
    super();
  }

  set(value: Value, call: Call): undefined {
    this.value = isNumber(this.value) ? toNumber(this.value.type, value, call) : value;
  }

  override assign(operator: AssignmentOperator, value: Value, call: Call): Instance | undefined {
    if (operator !== "=") {
      return undefined;
    }
    this.set(value, call);
    return this;
  }

  override unwrap(): Value {
    return this.value;
  }

  override toHost(): Value {
    return this.value;
  }
}

/** `min` or `max` of a GeneratorParam and a number of its type is a number, and no Expr. */
export function hostExtreme(name: string, args: readonly Value[]): Value {
  if (args.length !== 2 || !args.some((arg) => arg instanceof GeneratorParamObject)) {
    return undefined;
  }
  const [a, b] = args.map(unwrap);
  if ((name !== "min" && name !== "max") || !isNumber(a) || !isNumber(b) || a.type !== b.type) {
    return undefined;
  }
  const isFirstLess = a.value < b.value;
  return isFirstLess === (name === "min") ? a : b;
}

function toNumber(type: ScalarType, value: Value, call: Call): Value {
  return isNumber(value)
    ? hostNumber(type, evaluateCast(type, value.type, value.value))
    : call.expected("a number", value);
}

export function refuseSetting(name: string, text: string, wanted: string, call: Call): never {
  return call.refuse(
    "bad-generator-param",
    `The generator parameter ${name} must be ${wanted}, not "${text}".`,
  );
}

export function parseType(name: string, text: string, call: Call): ScalarType {
  const names = SCALAR_TYPES.map(typeName);
  return (
    SCALAR_TYPES[names.indexOf(text.trim())] ??
    refuseSetting(name, text, `one of ${names.join(", ")}`, call)
  );
}

function parseNumber(type: ScalarType, name: string, text: string, call: Call): Value {
  if (type === "bool") {
    const truth = ["false", "true", "0", "1"].indexOf(text.toLowerCase());
    return truth < 0 ? refuseSetting(name, text, "true or false", call) : hostBool(truth % 2 === 1);
  }
  if (isFloat(type)) {
    const number = text.trim() === "" ? Number.NaN : Number(text.replace(/f$/, ""));
    return Number.isNaN(number)
      ? refuseSetting(name, text, "a number", call)
      : hostNumber(type, evaluateCast(type, "f64", number));
  }
  if (!/^[-+]?\d+$/.test(text) || !holdsValue(type, BigInt(text))) {
    refuseSetting(name, text, `a whole number that ${typeName(type)} can hold`, call);
  }
  return hostNumber(type, evaluateCast(type, "i64", BigInt(text)));
}

/** The names and values of an enumeration. */
function choicesOf(call: Call): (readonly Value[])[] | undefined {
  return call.args.find(isList)?.items.map((pair) => call.itemsOf(pair));
}

/** Reads the text as a value of the same kind as the default. */
function parse(name: string, text: string, standard: Value, call: Call): Value {
  const choices = choicesOf(call);
  if (choices !== undefined) {
    const wanted = `one of ${choices.map(([key]) => key).join(", ")}`;
    return choices.find(([key]) => key === text)?.[1] ?? refuseSetting(name, text, wanted, call);
  }
  if (isNumber(standard)) {
    return parseNumber(standard.type, name, text, call);
  }
  if (standard instanceof TypeObject) {
    return typeValue(parseType(name, text, call));
  }
  if (standard instanceof LoopLevelObject) {
    return text === "root" || text === "inlined"
      ? new LoopLevelObject(text)
      : refuseSetting(name, text, "root or inlined", call);
  }
  return standard instanceof TargetObject ? TARGET_CLASS.construct?.(call.withArgs([text])) : text;
}

function checkRange({ name, value }: GeneratorParamObject, call: Call): void {
  const [low, high] = call.args
    .slice(2)
    .map((limit) =>
      isNumber(value) && isNumber(limit) ? toNumber(value.type, limit, call) : undefined,
    );
  if (
    isNumber(value) &&
    isNumber(low) &&
    isNumber(high) &&
    (value.value < low.value || value.value > high.value)
  ) {
    refuseSetting(name, String(value.value), `between ${low.value} and ${high.value}`, call);
  }
}

function isSameChoice(a: Value, b: Value): boolean {
  return isNumber(a) && isNumber(b) ? Number(a.value) === Number(b.value) : a === b;
}

function describeSetting({ name, value }: GeneratorParamObject, call: Call): GeneratorSetting {
  const choices = choicesOf(call);
  if (choices !== undefined) {
    const [key = ""] = choices.find(([, choice]) => isSameChoice(choice, value)) ?? [];
    return { name, value: String(key), choices: choices.map(([each]) => String(each)) };
  }
  if (value instanceof TypeObject) {
    return { name, value: value.toText(), choices: SCALAR_TYPES.map(typeName) };
  }
  if (!isNumber(value)) {
    return { name, value: value instanceof Instance ? (value.toText?.() ?? "") : String(value) };
  }
  if (value.type === "bool") {
    return { name, value: String(Boolean(value.value)), choices: ["false", "true"] };
  }
  const [min, max] = call.args.slice(2).flatMap((end) => (isNumber(end) ? Number(end.value) : []));
  const isWhole = !isFloat(value.type);
  const range = min === undefined || max === undefined ? undefined : { min, max, isWhole };
  return { name, value: shortestText(value.type, value.value), range };
}

export function constructGeneratorParam(call: Call): GeneratorParamObject {
  call.expectCount(2, 4);
  const name = call.string(0);
  const [kind] = call.typeArgs;
  const given = unwrap(call.args[1]);
  // A LoopLevel may be set later, and that must not change the default that it came from.
  const own = given instanceof LoopLevelObject ? new LoopLevelObject(given.place) : given;
  const standard = kind?.kind === "scalar" ? toNumber(kind.type, own, call) : own;
  const text = call.session.generator?.takeSetting(name);
  const param = new GeneratorParamObject(
    name,
    text === undefined ? standard : parse(name, text, standard, call),
  );
  checkRange(param, call);
  call.session.generator?.params.push(describeSetting(param, call));
  return param;
}

export const GENERATOR_PARAM_MEMBERS: ClassSpec["members"] = instanceMembers(GeneratorParamObject, {
  name: (self) => self.name,
  value: (self) => self.value,
  set: (self, call) => self.set(call.args[0], call),
});
