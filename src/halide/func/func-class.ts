// The members of `Func`, `FuncRef` and `Stage`, and `lambda`.

import type { Expr } from "../../ir/expr.ts";
import { type Call, counted, isList, isNumber } from "../call.ts";
import { BufferObject } from "../data/buffer.ts";
import { outputBuffersOf } from "../data/buffer-parameter.ts";
import { toRank } from "../data/image-param.ts";
import { ExprObject, TupleObject, toExpr, toTuple } from "../expr/expr-object.ts";
import {
  type ClassSpec,
  type Functions,
  instanceMembers,
  type Methods,
  sameFor,
} from "../object.ts";
import { PIPELINE_METHODS, PipelineObject } from "../pipeline/pipeline-class.ts";
import { FUNC_DIRECTIVES } from "../schedule/func-directives.ts";
import { LOOP_DIRECTIVES } from "../schedule/loop-directives.ts";
import { rfactor } from "../schedule/rfactor.ts";
import { StageObject } from "../schedule/stage.ts";
import { TypeObject, toScalarType, typeValue } from "../type.ts";
import { hostBool, hostInt, list, type Value } from "../value.ts";
import { lambda } from "./define.ts";
import { convertsToFunc, FuncObject, toFunc } from "./func.ts";
import { FuncRefObject, TupleElementObject } from "./func-ref.ts";
import { rvarList } from "./rdom.ts";
import { placeholder, VarObject } from "./var.ts";
import { clone, imageFunc, wrap } from "./wrappers.ts";

function constructFunc(call: Call): FuncObject {
  const [first, dimensions] = call.args;
  if (convertsToFunc(first)) {
    return toFunc(first, call);
  }
  if (first instanceof BufferObject) {
    return imageFunc(first.contents(call).buffer, call);
  }
  const func = new FuncObject(call.session, call.span, call.findString());
  if (first instanceof TypeObject || isList(first)) {
    const types = (isList(first) ? first.items : [first]).map((type) => toScalarType(type, call));
    func.signature = {
      types: types.length === 0 ? undefined : types,
      dimensions:
        isNumber(dimensions) && dimensions.value >= 0 ? toRank(dimensions, call) : undefined,
    };
    return func;
  }
  call.expectCount(0, 1);
  return first === undefined || typeof first === "string"
    ? func
    : lambda("f", [placeholder(call)], [toExpr(first, call)], call);
}

function updateOf(self: FuncObject, call: Call): StageObject {
  const index = call.int(0, 0);
  const stage = index < 0 ? undefined : self.stages[index + 1];
  const count = counted(Math.max(0, self.stages.length - 1), "update");
  return (
    stage ??
    call.refuse(
      "no-such-update",
      `${self.givenName} has ${count} so far, so there is no update(${index}). Updates count from 0, and are scheduled after they are defined.`,
    )
  );
}

function typesOf(self: FuncObject, call: Call): TypeObject[] {
  const types =
    self.signature.types ?? self.requireDefined(call).definition.values.map((v) => v.type);
  return types.map(typeValue);
}

function single<T>(self: FuncObject, items: readonly T[], call: Call): T {
  if (items.length > 1) {
    call.refuse(
      "tuple-as-expr",
      `${self.givenName} is a Tuple, so call ${call.name}s in place of ${call.name}.`,
    );
  }
  return call.pick(items, 0, self.givenName);
}

export function typeOfFunc(self: FuncObject, call: Call): TypeObject {
  return single(self, typesOf(self, call), call);
}

function exprList(exprs: readonly Expr[]): Value {
  return list(exprs.map((expr) => new ExprObject(expr)));
}

const QUERIES: Methods<FuncObject> = {
  name: (self) => self.name,
  defined: (self) => hostBool(self.isDefined),
  dimensions: (self) => hostInt(self.signature.dimensions ?? 0),
  outputs: (self, call) => hostInt(typesOf(self, call).length),
  ...sameFor(["type", "output_type"], typeOfFunc),
  ...sameFor(["types", "output_types"], (self: FuncObject, call: Call) =>
    list(typesOf(self, call)),
  ),
  args: (self) => list(self.variables.map((variable) => new VarObject(self.session, variable))),
  value: (self, call) =>
    new ExprObject(single(self, self.requireDefined(call).definition.values, call)),
  values: (self, call) => new TupleObject(self.requireDefined(call).definition.values),
  has_pure_definition: (self) => hostBool(self.isDefined),
  has_update_definition: (self) => hostBool(self.stages.length > 1),
  num_update_definitions: (self) => hostInt(Math.max(0, self.stages.length - 1)),
  update: updateOf,
  update_args: (self, call) => exprList(updateOf(self, call).definition.args),
  update_value: (self, call) =>
    new ExprObject(single(self, updateOf(self, call).definition.values, call)),
  update_values: (self, call) => new TupleObject(updateOf(self, call).definition.values),
  rvars: (self, call) => rvarList(updateOf(self, call).definition.domain),
  is_extern: () => hostBool(false),
  output_buffer: (self, call) => single(self, outputBuffersOf(self), call),
  output_buffers: (self) => list(outputBuffersOf(self)),
  pipeline: (self) => new PipelineObject([self], self.handlers),
  ...sameFor(["in", "in_"], wrap),
  clone_in: clone,
};

function mapTable<A, B>(
  table: Readonly<Record<string, A>>,
  change: (entry: A) => B,
): Record<string, B> {
  return Object.fromEntries(Object.entries(table).map(([name, entry]) => [name, change(entry)]));
}

/** A directive returns its object, so that calls chain. */
function chaining<T extends FuncObject | StageObject>(
  apply: (self: T, call: Call) => void,
): Methods<T>[string] {
  return (self, call) => {
    apply(self, call);
    return self;
  };
}

const STAGE_METHODS: Methods<StageObject> = {
  ...mapTable(LOOP_DIRECTIVES, chaining),
  specialize: (self, call) => self.specialize(call),
  rfactor,
  name: (self) => self.name,
  dump_argument_list: (self) => `Vars: ${self.loops.map((loop) => loop.variable.name).join(" ")}\n`,
};

export const FUNC_CLASS: ClassSpec = {
  name: "Func",
  construct: constructFunc,
  accepts: convertsToFunc,
  members: instanceMembers(FuncObject, {
    ...QUERIES,
    ...mapTable(LOOP_DIRECTIVES, (directive) =>
      chaining((self: FuncObject, call) => directive(self.requireDefined(call), call)),
    ),
    ...mapTable(FUNC_DIRECTIVES, chaining),
    ...mapTable(
      PIPELINE_METHODS,
      (method) => (self: FuncObject, call: Call) =>
        method(new PipelineObject([self], self.handlers), call),
    ),
    specialize: (self, call) => self.requireDefined(call).specialize(call),
  }),
};

export const STAGE_CLASS: ClassSpec = {
  name: "Stage",
  construct: (call) => {
    const [first] = call.args;
    const [assigned] = first instanceof FuncRefObject ? first.delegates() : [];
    return assigned instanceof StageObject ? assigned : toFunc(first, call).requireDefined(call);
  },
  accepts: (value) => convertsToFunc(value) || value instanceof FuncRefObject,
  members: instanceMembers(StageObject, STAGE_METHODS),
};

export const FUNC_REF_CLASS: ClassSpec = {
  name: "FuncRef",
  members: instanceMembers(FuncRefObject, {
    size: (self) => hostInt(self.toTuple().length),
    // Halide gives its internal Function, which programs ask only what a Func knows too.
    function: (self) => self.func,
  }),
};

export const TUPLE_ELEMENT_CLASS: ClassSpec = {
  name: "FuncTupleElementRef",
  members: instanceMembers(TupleElementObject, { index: (self) => hostInt(self.index) }),
};

export const FUNC_FUNCTIONS: Functions = sameFor(["lambda", "lambda_func"], (call: Call) => {
  call.expectCount(1, Infinity);
  const args = call.args.slice(0, -1).map((arg) => toExpr(arg, call));
  return lambda(
    "lambda",
    args.length === 0 ? [placeholder(call)] : args,
    toTuple(call.args.at(-1), call),
    call,
  );
});
