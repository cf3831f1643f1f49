// Calls the program's own functions, methods and lambdas, and anything else that can be called.

import { HalideObject } from "../../../halide/value.ts";
import { nth } from "../../../ir/assert.ts";
import { callHalide, instantiateHalide } from "./bridge.ts";
import { bind, describeValue } from "./convert.ts";
import { compileExpression } from "./expressions.ts";
import { compileMemberInitializers } from "./instances.ts";
import { fail, metered, type Site } from "./machine.ts";
import { resolveType } from "./names.ts";
import { type Choice, chooseOverload, instantiate, takesCount } from "./overloads.ts";
import { EXACT } from "./ranking.ts";
import {
  type ClassType,
  type Entity,
  type Frame,
  type FunctionInstance,
  newFrame,
  Routine,
  Scope,
  type UserFunction,
} from "./scope.ts";
import { compileBlock } from "./statements.ts";
import { describeType, type TemplateArgument, type Type, VOID } from "./types.ts";
import {
  Callable,
  Compound,
  Instance,
  load,
  type Operand,
  type Place,
  type Value,
  Variable,
} from "./values.ts";

interface CallContext {
  readonly self?: Instance;
  readonly captures?: readonly Place[];
  readonly explicit?: readonly TemplateArgument[];
  /** Whether the call names a class, as `Base::f()` does, and so is never virtual. */
  readonly isQualified?: boolean;
}

/** The name of one or more functions, or of methods with their object. */
export class Functions extends Callable {
  constructor(
    readonly overloads: readonly UserFunction[],
    readonly context: CallContext,
  ) {
    super();
  }

  call(args: readonly Operand[], site: Site, explicit = this.context.explicit): Operand {
    return invoke(this.overloads, args, site, { ...this.context, explicit });
  }
}

export class Closure extends Callable {
  readonly function: UserFunction;

  constructor(
    lambda: UserFunction,
    readonly self: Instance | undefined,
    readonly captures: readonly Place[],
    /** For each capture, whether it is the closure's own copy. */
    readonly owns: readonly boolean[],
  ) {
    super();
    this.function = lambda;
  }

  call(args: readonly Operand[], site: Site): Operand {
    return invoke([this.function], args, site, this);
  }

  override copy(copyPart: (part: Value) => Value): Closure {
    const captures = this.captures.map((place, index) =>
      this.owns[index] ? new Variable(place.type, copyPart(place.get())) : place,
    );
    return new Closure(this.function, this.self, captures, this.owns);
  }
}

/** The declared result of a function that is not a template. */
export function resultTypeOf({ syntax, scope, templateParameters }: UserFunction): Type {
  return syntax.result && !templateParameters
    ? resolveType(syntax.result, scope, syntax.span)
    : VOID;
}

export function methodsNamed(type: ClassType, name: string, site: Site): readonly UserFunction[] {
  const entity = type.scope.find(name, site);
  return entity?.kind === "functions" ? entity.overloads : [];
}

export function callValue(
  callee: Operand,
  args: readonly Operand[],
  site: Site,
  explicit?: readonly TemplateArgument[],
): Operand {
  const value = load(callee);
  if (value instanceof HalideObject) {
    return callHalide(explicit ? instantiateHalide(value, explicit, site) : value, args, site);
  }
  if (value instanceof Compound && value.call !== undefined) {
    return value.call(args, site, explicit);
  }
  const methods = value instanceof Instance ? methodsNamed(value.type, "operator()", site) : [];
  if (value instanceof Instance && (methods.length > 0 || value.base !== undefined)) {
    return methods.length > 0
      ? invoke(methods, args, site, { self: value })
      : callValue(value.base, args, site);
  }
  return fail(
    site,
    "type-mismatch",
    `${value === null ? "A null pointer" : describeValue(value, site)} cannot be called.`,
  );
}

export function refuseArguments(
  name: string,
  overloads: readonly UserFunction[],
  args: readonly Operand[],
  site: Site,
): never {
  const given = args.map((argument) => describeValue(argument, site)).join(", ");
  const signatures = overloads.flatMap((overload) => {
    const instance = overload.templateParameters ? undefined : instantiate(overload, args, site);
    return instance
      ? `(${instance.parameters.map((type) => describeType(type, site)).join(", ")})`
      : [];
  });
  const wanted = signatures.length > 0 ? ` It takes ${[...new Set(signatures)].join(" or ")}.` : "";
  return fail(site, "wrong-arguments", `${name} cannot take (${given}).${wanted}`);
}

export function invoke(
  overloads: readonly UserFunction[],
  args: readonly Operand[],
  site: Site,
  context: CallContext,
): Operand {
  const first = nth(overloads, 0);
  // With nothing to choose, a failed conversion gives the better message.
  const isOnly =
    overloads.length === 1 && takesCount(first, args.length) && !first.templateParameters;
  const instance = isOnly ? instantiate(first, args, site, context.explicit) : undefined;
  const choice = instance
    ? { instance, cost: EXACT }
    : chooseOverload(overloads, args, site, context);
  return runOverload(
    choice ?? refuseArguments(first.syntax.name.text, overloads, args, site),
    overloads,
    args,
    site,
    context,
  );
}

function bindParameters(
  { function: { syntax }, scope, parameters }: FunctionInstance,
  args: readonly Operand[],
  site: Site,
): Place[] {
  return parameters.map((type, index) => {
    const fallback = index < args.length ? undefined : syntax.parameters[index]?.fallback;
    return bind(
      fallback ? compileExpression(fallback, scope)(scope.routine.frame) : args[index],
      type,
      site,
    );
  });
}

/** The function that has the body: an override of the chosen one, or the definition of a prototype. */
function definitionOf(
  chosen: FunctionInstance,
  overloads: readonly UserFunction[],
  places: readonly Place[],
  site: Site,
  context: CallContext,
): FunctionInstance {
  const { syntax, scope } = chosen.function;
  const { self, isQualified, explicit } = context;
  const isVirtual =
    !isQualified && self !== undefined && scope.class?.virtualMethods.has(syntax.name.text);
  if (syntax.body !== undefined && !isVirtual) {
    return chosen;
  }
  const find = (candidates: readonly UserFunction[]): FunctionInstance | undefined => {
    const defined = candidates.filter(
      (candidate) =>
        candidate.syntax.body && candidate.syntax.parameters.length === syntax.parameters.length,
    );
    const choice = chooseOverload(defined, places, site, { explicit, mayConstruct: false });
    return choice && choice.cost <= EXACT + places.length ? choice.instance : undefined;
  };
  const findOverride = (type: ClassType): FunctionInstance | undefined => {
    const own = type.scope.own(syntax.name.text, site);
    return (
      find(own?.kind === "functions" ? own.overloads : []) ??
      type.bases.map(findOverride).find(Boolean)
    );
  };
  if (syntax.specifiers.has("delete")) {
    fail(site, "wrong-arguments", `This ${syntax.name.text} is deleted.`);
  }
  const override = isVirtual ? findOverride(self.dynamicType) : undefined;
  const hasBody = syntax.body !== undefined || syntax.specifiers.has("default");
  const definition =
    override ??
    (hasBody
      ? chosen
      : (find(overloads) ?? find(site.machine.functions.get(syntax.name.text) ?? [])));
  return (
    definition ??
    fail(site, "undeclared", `${syntax.name.text} is declared, but has no definition.`)
  );
}

export function runOverload(
  { instance: chosen }: Choice,
  overloads: readonly UserFunction[],
  args: readonly Operand[],
  site: Site,
  context: CallContext,
): Operand {
  return site.machine.budget.call(site.span, () => {
    const slots = bindParameters(chosen, args, site);
    const instance = definitionOf(chosen, overloads, slots, site, context);
    const frame = newFrame(context.self, context.captures, slots);
    instance.run ??= compileFunction(instance, frame);
    instance.run(frame);
    return frame.result;
  });
}

function defineParameters(
  { function: { syntax }, parameters }: FunctionInstance,
  scope: Scope,
): void {
  const { routine } = scope;
  const next = (): Entity => ({ kind: "local", routine, slot: routine.slotCount++ });
  const packLength = parameters.length - syntax.parameters.length + 1;
  for (const { name = "", packNames } of syntax.parameters) {
    scope.define(
      name,
      packNames ? { kind: "pack", entities: Array.from({ length: packLength }, next) } : next(),
    );
  }
}

/** The scope of a function's body, whose parameters are the slots of the frame. */
export function enterFunction(instance: FunctionInstance, frame: Frame): Scope {
  const scope = new Scope("block", instance.scope, new Routine(instance.result ?? VOID));
  scope.routine.frame = frame;
  defineParameters(instance, scope);
  return scope;
}

function compileFunction(instance: FunctionInstance, firstFrame: Frame): (frame: Frame) => void {
  const { syntax } = instance.function;
  const { result = VOID } = instance;
  const scope = enterFunction(instance, firstFrame);
  const constructed = instance.result === undefined ? scope.class : undefined;
  const initializeMembers =
    constructed &&
    metered(scope.site(syntax.span), () => compileMemberInitializers(constructed, syntax, scope));
  const body = compileBlock(syntax.body ? [syntax.body] : [], scope);
  const needsResult =
    result.kind !== "void" && result.kind !== "auto" && syntax.name.text !== "main";
  return (frame) => {
    initializeMembers?.(frame);
    if (body(frame) !== "return" && needsResult) {
      const end = { ...syntax.span, start: Math.max(syntax.span.start, syntax.span.end - 1) };
      fail(
        scope.site(end),
        "missing-return",
        `${syntax.name.text} ends without returning a value.`,
      );
    }
  };
}
