// The life of a Generator: its members are declared, it is configured, generated and scheduled,
// and then its pipeline is captured, unless another Generator is using it.

import { refuse } from "../../ir/diagnostic.ts";
import type { GeneratorSetting, Requirement } from "../../ir/pipeline.ts";
import { suggest } from "../../ir/suggest.ts";
import { Call } from "../call.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { ParamObject } from "../data/param.ts";
import { type FuncObject, toFunc } from "../func/func.ts";
import { Instance } from "../object.ts";
import type { GeneratorClass, GeneratorSettings } from "../protocol.ts";
import type { Session } from "../session.ts";
import type { Request } from "./capture.ts";
import { activeContext, type ContextObject } from "./generator-context.ts";
import { assumeType, OutputObject, PortArrayObject } from "./generator-io.ts";
import { PipelineObject } from "./pipeline-class.ts";
import { TupleInputObject } from "./tuple-input.ts";

/** Halide's own generator parameters, which the options of the compiler replace. */
const BUILT_IN_SETTINGS = ["target", "auto_schedule", "autoscheduler", "machine_params"];

/** Inputs or Outputs, by name, in the order of their declarations. */
type Ports = ReadonlyMap<string, Instance>;

function flatten(ports: Ports): Instance[] {
  return [...ports.values()].flatMap((port) =>
    port instanceof PortArrayObject ? port.items : [port],
  );
}

/** What the caller of the pipeline passes. */
function argumentsOf(inputs: Ports): (ParamObject | ImageParamObject)[] {
  return flatten(inputs)
    .flatMap((input): readonly Instance[] =>
      input instanceof TupleInputObject ? input.images : [input],
    )
    .filter((input) => input instanceof ParamObject || input instanceof ImageParamObject);
}

export class GeneratorObject extends Instance {
  readonly className = "Generator";
  readonly inputs = new Map<string, Instance>();
  readonly outputs = new Map<string, Instance>();
  readonly requirements: Requirement[] = [];
  readonly params: GeneratorSetting[] = [];
  /** The user's, for a Generator that the program makes. They may be meant for another one. */
  userSettings: GeneratorSettings = new Map();
  #hasRun = false;
  #built: readonly FuncObject[] | undefined;
  readonly #knownSettings = new Set(BUILT_IN_SETTINGS);

  constructor(
    readonly definition: GeneratorClass,
    private readonly settings: GeneratorSettings,
    private readonly session: Session,
    readonly context: ContextObject = activeContext(session),
  ) {
    super();
  }

  declareMembers(): this {
    this.#asCurrent(() => this.definition.construct(this));
    return this;
  }

  #asCurrent(step: () => void): void {
    const outer = this.session.generator;
    this.session.generator = this;
    this.session.contexts.push(this.context);
    try {
      step();
    } finally {
      this.session.contexts.pop();
      this.session.generator = outer;
    }
  }

  /** The text that the user gave for a generator parameter, if any. */
  takeSetting(name: string): string | undefined {
    this.#knownSettings.add(name);
    return this.userSettings.get(name) ?? this.settings.get(name);
  }

  hasSetting(name: string): boolean {
    return this.#knownSettings.has(name);
  }

  declare(direction: "inputs" | "outputs", name: string, port: Instance, call: Call): void {
    if (this.inputs.has(name) || this.outputs.has(name)) {
      call.refuse(
        "duplicate-input",
        `The Generator has two Inputs or Outputs named ${name}. Rename one.`,
      );
    }
    this[direction].set(name, port);
  }

  /** `prepare` runs once all the Inputs and Outputs are declared. */
  run(call: Call, prepare: () => void): void {
    const { definition } = this;
    if (this.#hasRun) {
      call.refuse("generator-reused", `This ${definition.name} has already run. Make a new one.`);
    }
    this.#hasRun = true;
    this.#asCurrent(() => {
      definition.invoke("configure");
      this.#checkSettings();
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

  #checkSettings(): void {
    const { span, name: own } = this.definition;
    for (const name of this.userSettings.keys()) {
      if (!this.#knownSettings.has(name)) {
        const message = `${own} has no generator parameter named ${name}, so that setting does not affect it.`;
        this.session.report({
          severity: "warning",
          code: "unknown-generator-param",
          message,
          span,
        });
      }
    }
    for (const name of this.settings.keys()) {
      if (!this.#knownSettings.has(name)) {
        const guess = suggest(name, this.#knownSettings);
        const advice = guess === undefined ? "" : ` Did you mean ${guess}?`;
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

/** Runs a Generator as a pipeline of its own. */
export function generatePipeline(generator: GeneratorObject, call: Call): Request {
  generator.run(call, () => {
    for (const input of argumentsOf(generator.inputs)) {
      if (input instanceof ImageParamObject) {
        input.type ??= assumeType(input.name, new Call(call.session, input.span, call.name));
      }
    }
  });
  return {
    name: generator.definition.name,
    outputs: generator.outputFuncs,
    requirements: generator.requirements,
    arguments: argumentsOf(generator.inputs),
    generatorParams: generator.params,
  };
}
