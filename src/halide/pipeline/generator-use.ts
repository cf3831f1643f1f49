// How a program uses a Generator itself: as a part of another pipeline, or as a Callable.

import { constant } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import { type Call, counted, isNumber, unwrap } from "../call.ts";
import { BufferObject } from "../data/buffer.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { ParamObject } from "../data/param.ts";
import { ExprObject, toExpr } from "../expr/expr-object.ts";
import { type Signature, toFunc } from "../func/func.ts";
import { Instance } from "../object.ts";
import type { GeneratorClass, GeneratorSettings } from "../protocol.ts";
import { describeTypes } from "../type.ts";
import type { Value } from "../value.ts";
import { type CallableObject, compileCallable } from "./callable.ts";
import { GeneratorObject, generatePipeline } from "./generator.ts";
import { toContext } from "./generator-context.ts";
import { PortArrayObject } from "./generator-io.ts";
import { TupleInputObject } from "./tuple-input.ts";

export function createGenerator(
  definition: GeneratorClass,
  settings: GeneratorSettings,
  context: Value,
  call: Call,
): GeneratorObject {
  const { session } = call;
  const given = context === undefined ? undefined : toContext(context, call);
  const generator = new GeneratorObject(definition, settings, session, given);
  // One that is made inside another is a part of it, which the user does not set.
  if (session.generator === undefined) {
    generator.userSettings = new Map(Object.entries(session.options.generatorParams));
  }
  return generator.declareMembers();
}

function toScalarArgument(input: ParamObject, value: Value, call: Call): Expr {
  const expr = isNumber(value) ? undefined : toExpr(value, call);
  if (expr === undefined || expr.kind === "const") {
    return constant(input.type, input.toArgument(value, call));
  }
  return expr.type === input.type ? expr : input.refuseType(expr.type, call);
}

function signatureOf(image: Value, call: Call): Signature {
  if (image instanceof BufferObject) {
    const { type, dims } = image.contents(call).array;
    return { types: [type], dimensions: dims.length };
  }
  if (image instanceof TupleInputObject) {
    const types = image.images.flatMap(({ type }) => type ?? []);
    return { types, dimensions: image.images[0]?.dimensions };
  }
  return image instanceof ImageParamObject
    ? { types: image.type && [image.type], dimensions: image.dimensions }
    : toFunc(image, call).signature;
}

/** What either side leaves open is taken from the other. */
function checkImage(input: ImageParamObject | TupleInputObject, value: Value, call: Call): void {
  const [wanted, given] = [signatureOf(input, call), signatureOf(value, call)];
  const describe = (own: Signature, other: Signature): string =>
    `${describeTypes(own.types ?? other.types ?? [])} in ${counted(own.dimensions ?? other.dimensions ?? 0, "dimension")}`;
  if (describe(wanted, given) !== describe(given, wanted)) {
    call.refuse(
      "type-mismatch",
      `The Input ${input.name} is ${describe(wanted, given)}, but it is given ${describe(given, wanted)}.`,
    );
  }
}

function bind(input: Instance, value: Value, call: Call): void {
  if (input instanceof PortArrayObject) {
    const values = call.itemsOf(value);
    input.resize(values.length, call);
    for (const [index, item] of input.items.entries()) {
      bind(item, values[index], call);
    }
  } else if (input instanceof ParamObject) {
    input.argument = new ExprObject(toScalarArgument(input, value, call));
  } else if (input instanceof ImageParamObject || input instanceof TupleInputObject) {
    const isImage = value instanceof Instance && value.apply !== undefined;
    input.argument = isImage
      ? unwrap(value)
      : call.expected(`a Func or a buffer for ${input.name}`, value);
    checkImage(input, input.argument, call);
  }
}

/** Runs a Generator on another's values: those of the call, and then those given by name. */
export function applyGenerator(
  self: GeneratorObject,
  call: Call,
  named: ReadonlyMap<string, Value> = new Map(),
): undefined {
  self.run(call, () => {
    const names = [...self.inputs.keys()];
    const rest = names.slice(call.args.length);
    if (call.args.length + named.size !== names.length || !rest.every((name) => named.has(name))) {
      call.refuse(
        "wrong-arguments",
        `These arguments do not match the Inputs of ${self.definition.name}, which are: ${names.join(", ") || "none"}.`,
      );
    }
    const values = [...call.args, ...rest.map((name) => unwrap(named.get(name)))];
    for (const [index, input] of [...self.inputs.values()].entries()) {
      bind(input, values[index], call);
    }
  });
}

export function compileToCallable(self: GeneratorObject, call: Call): CallableObject {
  call.session.usedGenerators.add(self.definition.name);
  return compileCallable(generatePipeline(self, call), call);
}

export function createCallableFromGenerator(call: Call): CallableObject {
  call.expectCount(2, 3);
  const { session } = call;
  const [context, , pairs] = call.args;
  const name = call.string(1);
  const make =
    session.registeredGenerators.get(name) ??
    call.refuse("no-such-generator", `No Generator in this source is registered as ${name}.`);
  const settings = (pairs === undefined ? [] : call.itemsOf(pairs)).map((pair) => {
    const both = call.withArgs(call.itemsOf(pair));
    return [both.string(0), both.string(1)] as const;
  });
  return compileToCallable(createGenerator(make(), new Map(settings), context, call), call);
}
