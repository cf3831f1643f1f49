// What a Generator inherits, and the classes that declare its members.

import type { Call } from "../call.ts";
import { ApiFunction, type ClassSpec, Instance, instanceMembers } from "../object.ts";
import { naturalVectorSize } from "../target.ts";
import { hostBool, type Value } from "../value.ts";
import { GeneratorObject } from "./generator.ts";
import { declarePort } from "./generator-io.ts";
import {
  constructGeneratorParam,
  GENERATOR_PARAM_MEMBERS,
  GeneratorParamObject,
} from "./generator-param.ts";
import { applyGenerator, compileToCallable } from "./generator-use.ts";
import { PipelineObject, toRequirement } from "./pipeline-class.ts";
import { realize } from "./realize.ts";

function isAutoscheduled({ session }: Call): Value {
  return hostBool(session.host.isAutoscheduled === true);
}

function pipelineOf({ outputFuncs, requirements }: GeneratorObject): PipelineObject {
  return Object.assign(new PipelineObject(outputFuncs), { requirements });
}

export const GENERATOR_CLASS: ClassSpec = {
  name: "Generator",
  members: instanceMembers(
    GeneratorObject,
    {
      get_target: (self) => self.context.target.copy(),
      context: (self) => self.context,
      get_auto_schedule: (_, call) => isAutoscheduled(call),
      using_autoscheduler: (_, call) => isAutoscheduled(call),
      natural_vector_size: (self, call) => naturalVectorSize(self.context.target, call),
      add_input: (_, call) => declarePort("inputs", call),
      add_output: (_, call) => declarePort("outputs", call),
      add_requirement: (self, call): undefined => {
        self.requirements.push(toRequirement(call));
      },
      get_pipeline: pipelineOf,
      realize: (self, call) => realize(pipelineOf(self), call),
      apply: applyGenerator,
      compile_to_callable: compileToCallable,
    },
    {
      // It is a method in Python, and a GeneratorParam in C++.
      target: (self, call) => {
        const target = self.context.target.copy();
        return call.isPython
          ? new ApiFunction("target", () => target)
          : new GeneratorParamObject("target", target);
      },
      auto_schedule: (_, call) => new GeneratorParamObject("auto_schedule", isAutoscheduled(call)),
    },
  ),
};

/** In Python, a class attribute declares a member, and each instance calls it with its name. */
class DeclarationObject extends Instance {
  readonly className = "GeneratorMember";

  constructor(
    private readonly site: Call,
    private readonly make: (call: Call) => Instance,
  ) {
    super();
  }

  override apply(call: Call): Value {
    const made = this.make(this.site.withArgs([call.string(0), ...this.site.args]));
    return made instanceof GeneratorParamObject ? made.value : made;
  }
}

function pythonPort(
  name: string,
  direction: "inputs" | "outputs",
  shape: "buffer" | "scalar",
): ClassSpec {
  return {
    name,
    construct: (call) =>
      new DeclarationObject(call, (named) => declarePort(direction, named, shape)),
  };
}

export const GENERATOR_MEMBER_CLASSES: readonly ClassSpec[] = [
  {
    name: "GeneratorParam",
    construct: (call) =>
      call.isPython
        ? new DeclarationObject(call, constructGeneratorParam)
        : constructGeneratorParam(call),
    members: GENERATOR_PARAM_MEMBERS,
  },
  pythonPort("InputBuffer", "inputs", "buffer"),
  pythonPort("InputScalar", "inputs", "scalar"),
  pythonPort("OutputBuffer", "outputs", "buffer"),
  pythonPort("OutputScalar", "outputs", "scalar"),
];
