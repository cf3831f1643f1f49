// The whole API by name: the namespace `Halide`, its classes, and what is refused.

import type { Call } from "./call.ts";
import {
  BUFFER_CLASS,
  BUFFER_DIMENSION_CLASS,
  REALIZATION_CLASS,
  RUNTIME_BUFFER_CLASS,
} from "./data/buffer-class.ts";
import { DIMENSION_CLASS, OUTPUT_BUFFER_CLASS } from "./data/buffer-parameter.ts";
import { IMAGE_FUNCTIONS } from "./data/image-io.ts";
import { IMAGE_PARAM_CLASS } from "./data/image-param.ts";
import { PARAM_CLASS } from "./data/param.ts";
import { RAW_BUFFER_CLASSES } from "./data/raw-buffer.ts";
import { ENUMERATIONS, STMT_OUTPUT_FORMAT } from "./enums.ts";
import {
  CONCISE_CAST_FUNCTIONS,
  EXPR_CLASS,
  EXPR_FUNCTIONS,
  TUPLE_CLASS,
} from "./expr/functions.ts";
import { RANGE_CLASS, REGION_CLASS } from "./expr/region.ts";
import { BOUNDARY_CONDITIONS } from "./func/boundary.ts";
import {
  FUNC_CLASS,
  FUNC_FUNCTIONS,
  FUNC_REF_CLASS,
  STAGE_CLASS,
  TUPLE_ELEMENT_CLASS,
} from "./func/func-class.ts";
import { RDOM_CLASS, RVAR_CLASS, VAR_OR_RVAR_CLASS } from "./func/rdom.ts";
import { REDUCTIONS } from "./func/reductions.ts";
import { PLACEHOLDERS, VAR_CLASS } from "./func/var.ts";
import { CONSTANT_TESTS, INTERNAL_FUNCTIONS } from "./internal.ts";
import { ApiClass, type ClassSpec, functionMembers, type Members, Namespace } from "./object.ts";
import { ARGUMENT_CLASS } from "./pipeline/argument.ts";
import { CALLABLE_CLASS } from "./pipeline/callable.ts";
import { GENERATOR_CLASS, GENERATOR_MEMBER_CLASSES } from "./pipeline/generator-class.ts";
import { activeContext, CONTEXT_CLASS } from "./pipeline/generator-context.ts";
import { INPUT_CLASS, OUTPUT_CLASS, PORT_ARRAY_CLASS } from "./pipeline/generator-io.ts";
import { createCallableFromGenerator } from "./pipeline/generator-use.ts";
import { HANDLER_CLASSES } from "./pipeline/handlers.ts";
import { MODULE_CLASS, PIPELINE_CLASS } from "./pipeline/pipeline-class.ts";
import { evaluate } from "./pipeline/realize.ts";
import { EVICTION_KEY_CLASS } from "./schedule/eviction-key.ts";
import { LOOP_LEVEL_CLASS } from "./schedule/loop-level.ts";
import { TARGET_CLASS, TARGET_ENUMERATIONS, TARGET_FUNCTIONS } from "./target.ts";
import { TYPE_CLASS, TYPE_FUNCTIONS } from "./type.ts";
import { type HalideObject, hostBool, hostInt, list, type Value } from "./value.ts";

const CLASS_LIST: readonly ClassSpec[] = [
  ...[EXPR_CLASS, TUPLE_CLASS, RANGE_CLASS, REGION_CLASS, TYPE_CLASS, TARGET_CLASS],
  ...[VAR_CLASS, RVAR_CLASS, RDOM_CLASS, VAR_OR_RVAR_CLASS],
  ...[FUNC_CLASS, FUNC_REF_CLASS, TUPLE_ELEMENT_CLASS, STAGE_CLASS, LOOP_LEVEL_CLASS],
  ...[PARAM_CLASS, IMAGE_PARAM_CLASS, OUTPUT_BUFFER_CLASS, DIMENSION_CLASS],
  ...[BUFFER_CLASS, BUFFER_DIMENSION_CLASS, REALIZATION_CLASS, ...RAW_BUFFER_CLASSES],
  ...[PIPELINE_CLASS, ARGUMENT_CLASS, CALLABLE_CLASS, MODULE_CLASS, ...HANDLER_CLASSES],
  ...[GENERATOR_CLASS, INPUT_CLASS, OUTPUT_CLASS, PORT_ARRAY_CLASS, ...GENERATOR_MEMBER_CLASSES],
  ...[CONTEXT_CLASS, EVICTION_KEY_CLASS],
  ...ENUMERATIONS,
  ...TARGET_ENUMERATIONS,
];

/** By the `className` of their instances. */
export const CLASSES: ReadonlyMap<string, ApiClass> = new Map(
  CLASS_LIST.map((spec) => [spec.name, new ApiClass(spec)]),
);

function constants(objects: Iterable<readonly [string, HalideObject]>): Members {
  return new Map([...objects].map(([name, object]) => [name, () => object]));
}

/** `hl.vars("x y")` and `hl.funcs("f g")`. */
function several(spec: ClassSpec): (call: Call) => Value {
  return (call) => {
    const names = call
      .string(0)
      .split(/[\s,]+/)
      .filter((name) => name !== "");
    return list(names.map((name) => spec.construct?.(call.withArgs([name]))));
  };
}

export const NAMESPACES: readonly Namespace[] = [
  new Namespace("BoundaryConditions", functionMembers(BOUNDARY_CONDITIONS)),
  new Namespace("ConciseCasts", functionMembers(CONCISE_CAST_FUNCTIONS)),
  new Namespace("Tools", functionMembers(IMAGE_FUNCTIONS)),
  new Namespace("Runtime", constants([["Buffer", new ApiClass(RUNTIME_BUFFER_CLASS)]])),
  new Namespace("Internal", functionMembers(INTERNAL_FUNCTIONS)),
];

export const ROOT = new Namespace(
  "Halide",
  new Map([
    ...constants(CLASSES),
    ...constants([
      ["GeneratorInput", new ApiClass(INPUT_CLASS)],
      ["GeneratorOutput", new ApiClass(OUTPUT_CLASS)],
    ]),
    ...constants(NAMESPACES.map((namespace) => [namespace.name, namespace])),
    ...PLACEHOLDERS,
    ["AnyDims", () => hostInt(-1)],
    ...STMT_OUTPUT_FORMAT.statics,
    ...functionMembers({
      ...EXPR_FUNCTIONS,
      ...CONCISE_CAST_FUNCTIONS,
      ...CONSTANT_TESTS,
      ...REDUCTIONS,
      ...FUNC_FUNCTIONS,
      ...TYPE_FUNCTIONS,
      ...TARGET_FUNCTIONS,
      evaluate,
      active_generator_context: (call) => activeContext(call.session),
      create_callable_from_generator: createCallableFromGenerator,
      exceptions_enabled: () => hostBool(true),
      evaluate_may_gpu: evaluate,
      vars: several(VAR_CLASS),
      funcs: several(FUNC_CLASS),
    }),
  ]),
);
