// The life of a Generator: its members are declared, it is configured, generated and scheduled,
// and then its pipeline is captured, unless another Generator is using it.

import { refuse } from "../../ir/diagnostic.ts";
import type { GeneratorSetting, Requirement } from "../../ir/pipeline.ts";
import { suggest } from "../../ir/suggest.ts";
import { Call, unwrap } from "../call.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { ParamObject } from "../data/param.ts";
import { ExprObject, toExpr } from "../expr/expr-object.ts";
import { convert } from "../expr/promote.ts";
import { type FuncObject, toFunc } from "../func/func.ts";
import { ApiFunction, type ClassSpec, Instance, instanceMembers, sameFor } from "../object.ts";
import type { GeneratorClass } from "../protocol.ts";
import { Names, type Session } from "../session.ts";
import { environmentTarget, naturalVectorSize } from "../target.ts";
import { hostBool, type Value } from "../value.ts";
import { capture } from "./capture.ts";
import { assumeType, declarePort, OutputObject, PortArrayObject } from "./generator-io.ts";
import {
  constructGeneratorParam,
  GENERATOR_PARAM_MEMBERS,
  GeneratorParamObject,
} from "./generator-param.ts";
import { PipelineObject, toRequirement } from "./pipeline-class.ts";
import { TupleInputObject } from "./tuple-input.ts";

/** Halide's own generator parameters, which the options of the compiler replace. */
const BUILT_IN_SETTINGS = ["target", "auto_schedule", "autoscheduler", "machine_params"];

function flatten(ports: readonly Instance[]): Instance[] {
  return ports.flatMap((port) => (port instanceof PortArrayObject ? port.items : [port]));
}

/** What the caller of the pipeline passes. */
function argumentsOf(inputs: readonly Instance[]): (ParamObject | ImageParamObject)[] {
  return flatten(inputs)
    .flatMap((input): readonly Instance[] =>
      input instanceof TupleInputObject ? input.images : [input],
    )
    .filter((input) => input instanceof ParamObject || input instanceof ImageParamObject);
}

/** What `context()` gives. */
class ContextObject extends Instance {
  readonly className = "GeneratorContext";
}

export class GeneratorObject extends Instance {
  readonly className = "Generator";
  readonly inputs: Instance[] = [];
  readonly outputs: Instance[] = [];
  readonly requirements: Requirement[] = [];
  readonly params: GeneratorSetting[] = [];
  #built: readonly FuncObject[] | undefined;
  readonly #names = new Set<string>();
  readonly #knownSettings = new Set(BUILT_IN_SETTINGS);

  constructor(
    private readonly definition: GeneratorClass,
    private readonly settings: ReadonlyMap<string, string>,
    private readonly session: Session,
  ) {
    super();
  }

  declareMembers(): void {
    this.#asCurrent(() => this.definition.construct(this));
  }

  #asCurrent(step: () => void): void {
    const outer = this.session.generator;
    this.session.generator = this;
    try {
      step();
    } finally {
      this.session.generator = outer;
    }
  }

  /** The text that the user gave for a generator parameter, if any. */
  takeSetting(name: string): string | undefined {
    this.#knownSettings.add(name);
    return this.settings.get(name);
  }

  declare(direction: "inputs" | "outputs", name: string, port: Instance, call: Call): void {
    if (this.#names.has(name)) {
      call.refuse(
        "duplicate-input",
        `The Generator has two Inputs or Outputs named ${name}. Rename one.`,
      );
    }
    this.#names.add(name);
    this[direction].push(port);
  }

  /** `prepare` runs once all the Inputs and Outputs are declared. */
  run(prepare: () => void): void {
    const { definition } = this;
    this.#asCurrent(() => {
      definition.invoke("configure");
      prepare();
      if (!definition.invoke("generate")) {
        this.#build();
      }
      definition.invoke("schedule");
    });
  }

  /** An older Generator declares no Outputs, and returns a Func or a Pipeline from `build`. */
  #build(): void {
    const { name, span } = this.definition;
    const result = this.definition.build?.();
    if (result === undefined) {
      const message = `The Generator ${name} needs a generate() method that defines its Outputs.`;
      refuse("no-generate", span, message);
    }
    if (result instanceof PipelineObject) {
      this.#built = result.outputs;
      this.requirements.push(...result.requirements);
    } else {
      const call = new Call(this.session, span, "build");
      const func = toFunc(result, call);
      func.requireDefined(call);
      this.#built = [func];
    }
  }

  checkSettings(): void {
    for (const name of this.settings.keys()) {
      if (!this.#knownSettings.has(name)) {
        const guess = suggest(name, this.#knownSettings);
        const advice = guess === undefined ? "" : ` Did you mean ${guess}?`;
        const { span, name: own } = this.definition;
        refuse(
          "unknown-generator-param",
          span,
          `${own} has no generator parameter named ${name}.${advice}`,
        );
      }
    }
  }

  get outputFuncs(): FuncObject[] {
    if (this.#built) {
      return [...this.#built];
    }
    return flatten(this.outputs)
      .filter((output) => output instanceof OutputObject)
      .map(({ func, name }) =>
        func.isDefined
          ? func
          : refuse(
              "undefined-func",
              func.span,
              `The Output ${name} is never defined. Define it in generate().`,
            ),
      );
  }
}

export function runGenerator(definition: GeneratorClass, session: Session): void {
  // Each Generator is a program of its own.
  session.funcNames = new Names();
  session.strictFloat = false;
  const settings = new Map(Object.entries(session.options.generatorParams));
  const generator = new GeneratorObject(definition, settings, session);
  generator.declareMembers();
  generator.run(() => {
    generator.checkSettings();
    for (const input of argumentsOf(generator.inputs)) {
      if (input instanceof ImageParamObject) {
        input.type ??= assumeType(input.name, new Call(session, input.span, definition.name));
      }
    }
  });
  const request = {
    name: definition.name,
    outputs: generator.outputFuncs,
    requirements: generator.requirements,
    arguments: argumentsOf(generator.inputs),
    generatorParams: generator.params,
  };
  capture(request, new Call(session, definition.span, definition.name));
}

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

/** Runs a Generator on another's values. */
function apply(self: GeneratorObject, call: Call): undefined {
  self.run(() => {
    call.expectCount(self.inputs.length);
    for (const [index, input] of self.inputs.entries()) {
      bind(input, call.args[index], call);
    }
  });
}

function isAutoscheduled({ session }: Call): Value {
  return hostBool(session.host.isAutoscheduled === true);
}

export const GENERATOR_CLASS: ClassSpec = {
  name: "Generator",
  members: instanceMembers(
    GeneratorObject,
    {
      get_target: (_, call) => environmentTarget(call.session),
      context: () => new ContextObject(),
      get_auto_schedule: (_, call) => isAutoscheduled(call),
      using_autoscheduler: (_, call) => isAutoscheduled(call),
      natural_vector_size: (_, call) => naturalVectorSize(environmentTarget(call.session), call),
      add_input: (_, call) => declarePort("inputs", call),
      add_output: (_, call) => declarePort("outputs", call),
      add_requirement: (self, call): undefined => {
        self.requirements.push(toRequirement(call));
      },
      get_pipeline: (self) =>
        Object.assign(new PipelineObject(self.outputFuncs), { requirements: self.requirements }),
      apply,
    },
    {
      // It is a method in Python, and a GeneratorParam in C++.
      target: (_, call) => {
        const target = environmentTarget(call.session);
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
  {
    name: "GeneratorContext",
    members: instanceMembers(
      ContextObject,
      sameFor(["target", "get_target"], (_: ContextObject, call: Call) =>
        environmentTarget(call.session),
      ),
    ),
  },
  pythonPort("InputBuffer", "inputs", "buffer"),
  pythonPort("InputScalar", "inputs", "scalar"),
  pythonPort("OutputBuffer", "outputs", "buffer"),
  pythonPort("OutputScalar", "outputs", "scalar"),
];
