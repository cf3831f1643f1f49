// `Pipeline`, and the calls that mark one. Whatever Halide would compile to, the effect here is the
// same: the pipeline is captured, and no file is written.

import { messageValues } from "../../ir/build.ts";
import type { Requirement } from "../../ir/pipeline.ts";
import { type Call, isList } from "../call.ts";
import { toExpr } from "../expr/expr-object.ts";
import { toMessage } from "../expr/functions.ts";
import { toCondition } from "../expr/promote.ts";
import { exprText } from "../expr/text.ts";
import { convertsToFunc, type FuncObject, toFunc } from "../func/func.ts";
import { requireInvariant } from "../func/rdom.ts";
import { type ClassSpec, Instance, instanceMembers, type Methods, sameFor } from "../object.ts";
import { TargetObject } from "../target.ts";
import { hostBool, list, type Value } from "../value.ts";
import { ArgumentObject, toArgument } from "./argument.ts";
import { compileCallable } from "./callable.ts";
import { buildPipeline, capture, type Request } from "./capture.ts";
import { HandlersObject } from "./handlers.ts";
import { Reach } from "./reach.ts";
import { inferInputBounds, realize } from "./realize.ts";

export class PipelineObject extends Instance implements Request {
  readonly className = "Pipeline";
  readonly requirements: Requirement[] = [];
  /** How many Funcs `get_func` has given. */
  scanned = 0;

  constructor(
    readonly outputs: readonly FuncObject[],
    readonly handlers = new HandlersObject(),
  ) {
    super();
  }
}

/** The list of arguments is followed by the function's name. Strings before it name files. */
function readRequest(self: PipelineObject, call: Call): Request {
  const isArgumentList = (arg: Value): boolean =>
    isList(arg) && arg.items.every((item) => !isList(item) && !(item instanceof TargetObject));
  const position = call.args.findIndex(isArgumentList);
  const listed = position < 0 ? [] : call.itemsOf(call.args[position]);
  const name = position < 0 ? undefined : call.args[position + 1];
  return {
    ...self,
    arguments: listed.map((arg) => toArgument(arg, call)),
    name: typeof name === "string" && name !== "" ? name : undefined,
    target: call.find(TargetObject),
  };
}

const COMPILE_CALLS = [
  "to",
  ...["to_assembly", "to_bitcode", "to_c", "to_conceptual_stmt", "to_file", "to_header"],
  ...["to_llvm_assembly", "to_lowered_stmt", "to_object", "to_static_library"],
  ...["to_multitarget_object_files", "to_multitarget_static_library"],
].map((suffix) => `compile_${suffix}`);

/** What `compile_to_module` returns. The pipeline has been captured, so nothing is left to do. */
class ModuleObject extends Instance {
  readonly className = "Module";
}

/** Those that a Func has too. */
export const PIPELINE_METHODS: Methods<PipelineObject> = {
  realize,
  infer_input_bounds: inferInputBounds,
  jit_handlers: (self) => self.handlers,
  set_custom_print: (self, call) => self.handlers.set("print", call.args[0], call),
  set_error_handler: (self, call) => self.handlers.set("error", call.args[0], call),
  ...sameFor(COMPILE_CALLS, (self: PipelineObject, call: Call): undefined => {
    capture(readRequest(self, call), call);
  }),
  // It prepares for `realize`, so both mark the same pipeline.
  compile_jit: (self, call): undefined => {
    capture({ ...readRequest(self, call), isRealized: true }, call);
  },
  compile_to_module: (self, call) => {
    capture(readRequest(self, call), call);
    return new ModuleObject();
  },
  compile_to_callable: (self, call) => compileCallable(readRequest(self, call), call),
  infer_arguments: (self, call) =>
    list(buildPipeline(self, call).arguments.map((input) => new ArgumentObject(input))),
  print_loop_nest: (self, call): undefined => {
    const { host } = call.session;
    const { pipeline } = buildPipeline({ ...self, isRealized: true }, call);
    call.budget.lower(pipeline);
    host.write("stdout", host.describeLoops(pipeline));
  },
};

export function toRequirement(call: Call): Requirement {
  const [first, ...parts] = call.flatArgs();
  const condition = requireInvariant(toCondition(toExpr(first, call), call), "A requirement", call);
  const message = toMessage([`Requirement failed: ${exprText(condition)}`, ...parts], call);
  for (const value of messageValues(message)) {
    requireInvariant(value, "A requirement's message", call);
  }
  return { condition, message, span: call.span };
}

/** Halide's order follows names that it makes up, so an index alone cannot say which Func is meant. */
function getFunc(self: PipelineObject, call: Call): FuncObject {
  if (call.int(0) !== self.scanned) {
    call.refuse(
      "func-by-index",
      "get_func counts Funcs in another order than Halide's. Go through them from 0 to find one by its name, or keep it in a variable.",
    );
  }
  const reach = new Reach(call);
  for (const output of self.outputs) {
    reach.addFunc(output);
  }
  return call.pick([...reach.funcs.keys()], self.scanned++, "The pipeline");
}

export const PIPELINE_CLASS: ClassSpec = {
  name: "Pipeline",
  construct: (call) => new PipelineObject(call.flatArgs().map((arg) => toFunc(arg, call))),
  accepts: (value) => convertsToFunc(value) || isList(value),
  members: instanceMembers(PipelineObject, {
    ...PIPELINE_METHODS,
    defined: (self) => hostBool(self.outputs.length > 0),
    outputs: (self) => list(self.outputs),
    get_func: getFunc,
    add_requirement: (self, call): undefined => {
      self.requirements.push(toRequirement(call));
    },
    // Nothing is cached: each call captures the pipeline afresh.
    invalidate_cache: () => undefined,
  }),
};

export const MODULE_CLASS: ClassSpec = {
  name: "Module",
  members: instanceMembers(ModuleObject, { compile: () => undefined }),
};
