// How a program uses a Generator itself: as a part of another pipeline, or as a Callable.

import { type Call, counted, unwrap } from "../call.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { ParamObject } from "../data/param.ts";
import { ExprObject, toExpr } from "../expr/expr-object.ts";
import { convert } from "../expr/promote.ts";
import { Instance } from "../object.ts";
import type { Value } from "../value.ts";
import { captureGenerator, GeneratorObject, withUserSettings } from "./generator.ts";
import { toContext } from "./generator-context.ts";
import { PortArrayObject } from "./generator-io.ts";
import { CallableObject } from "./pipeline-class.ts";
import { TupleInputObject } from "./tuple-input.ts";

function bind(input: Instance, value: Value, call: Call): void {
  if (input instanceof PortArrayObject) {
    const values = call.itemsOf(value);
    input.resize(values.length, call);
    for (const [index, item] of input.items.entries()) {
      bind(item, values[index], call);
    }
  } else if (input instanceof ParamObject) {
    input.argument = new ExprObject(convert(input.type, toExpr(value, call)));
  } else if (input instanceof ImageParamObject || input instanceof TupleInputObject) {
    const isImage = value instanceof Instance && value.apply !== undefined;
    input.argument = isImage
      ? unwrap(value)
      : call.expected(`a Func or a buffer for ${input.name}`, value);
  }
}

/** Runs a Generator on another's values: those of the call, and then those given by name. */
export function applyGenerator(
  self: GeneratorObject,
  call: Call,
  named: ReadonlyMap<string, Value> = new Map(),
): undefined {
  self.run(() => {
    const names = [...self.inputs.keys()];
    const rest = names.slice(call.args.length);
    if (call.args.length + named.size !== names.length || !rest.every((name) => named.has(name))) {
      call.refuse(
        "wrong-arguments",
        `${self.definition.name} takes ${counted(names.length, "input")}, each once: ${names.join(", ")}.`,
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
  return new CallableObject(captureGenerator(self, call));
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
  const generator = new GeneratorObject(
    make(),
    withUserSettings(new Map(settings), session),
    session,
    toContext(context, call),
  );
  return compileToCallable(generator.declareMembers(), call);
}
