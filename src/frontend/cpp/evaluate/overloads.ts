// Chooses among overloads, and instantiates function templates for their arguments.

import { DiagnosticError } from "../../../ir/diagnostic.ts";
import { isLimit } from "../../../ir/limits.ts";
import type { Parameter, TypeSyntax } from "../syntax/ast.ts";
import { typeOf } from "./convert.ts";
import type { Site } from "./machine.ts";
import { resolveParameter, resolveTemplateArguments, resolveType } from "./names.ts";
import { conversionCost } from "./ranking.ts";
import type { FunctionInstance, Scope, UserFunction } from "./scope.ts";
import { Bindings } from "./templates.ts";
import { type TemplateArgument, type Type, typeKey } from "./types.ts";
import type { Operand } from "./values.ts";

export interface Choice {
  readonly instance: FunctionInstance;
  /** The sum of the arguments' conversion costs. */
  readonly cost: number;
}

interface OverloadOptions {
  readonly explicit?: readonly TemplateArgument[];
  /** False rules out conversions through constructors and conversion operators. */
  readonly mayConstruct?: boolean;
}

function coreOf(type: TypeSyntax): TypeSyntax {
  return type.kind === "reference" ? type.to : type;
}

function isAuto({ type }: Parameter): boolean {
  return coreOf(type).kind === "auto";
}

/** The arguments that go to a parameter: one or none, or the rest for a pack. */
function argumentsFor(
  parameters: readonly Parameter[],
  index: number,
  args: readonly Operand[],
): Operand[] {
  return args.slice(index, parameters[index]?.packNames ? undefined : index + 1);
}

export function takesCount({ syntax }: UserFunction, count: number): boolean {
  const { parameters } = syntax;
  const required = parameters.filter(({ fallback, packNames }) => !fallback && !packNames).length;
  return (
    count >= required && (count <= parameters.length || parameters.at(-1)?.packNames !== undefined)
  );
}

/** Runs a step of instantiation, whose failure only rules the candidate out. */
export function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof DiagnosticError && !isLimit(error.diagnostic)) {
      return undefined;
    }
    throw error;
  }
}

function instanceIn(
  candidate: UserFunction,
  scope: Scope,
  templateKey: string,
  args: readonly Operand[],
  site: Site,
): FunctionInstance {
  const { parameters, span } = candidate.syntax;
  const deduced = parameters.flatMap((parameter, index) =>
    isAuto(parameter) ? argumentsFor(parameters, index, args) : [],
  );
  const key =
    [templateKey, ...deduced.map((argument) => typeKey(typeOf(argument, site), site))].join(";") +
    (parameters.some(isAuto) ? "auto" : "");
  let instance = candidate.instances.get(key);
  if (instance === undefined) {
    const types = parameters.flatMap((parameter, index): Type[] =>
      parameter.packNames && isAuto(parameter)
        ? argumentsFor(parameters, index, args).map(() => resolveType(parameter.type, scope, span))
        : resolveParameter(parameter, scope, span),
    );
    const result = candidate.syntax.result && resolveType(candidate.syntax.result, scope, span);
    instance = { function: candidate, scope, parameters: types, result };
    candidate.instances.set(key, instance);
  }
  return instance;
}

/** Undefined if the template's arguments cannot be deduced, or do not fit it. */
export function instantiate(
  candidate: UserFunction,
  args: readonly Operand[],
  site: Site,
  explicit?: readonly TemplateArgument[],
): FunctionInstance | undefined {
  const { syntax, templateParameters, scope } = candidate;
  const keyOf = (list: readonly TemplateArgument[]): string =>
    list.map((argument) => typeKey(argument, site)).join(",");
  if (!templateParameters?.length) {
    // An explicit specialisation is an ordinary function that answers to its template's arguments.
    const own = syntax.name.args && resolveTemplateArguments(syntax.name.args, scope, syntax.span);
    const fits =
      explicit === undefined ||
      (templateParameters !== undefined && keyOf(own ?? explicit).startsWith(keyOf(explicit)));
    return fits
      ? (candidate.instances.get("") ?? instanceIn(candidate, scope, "", args, site))
      : undefined;
  }
  return attempt(() => {
    const bindings = new Bindings(templateParameters);
    if (!bindings.give(explicit ?? [])) {
      return undefined;
    }
    for (const [index, { type }] of syntax.parameters.entries()) {
      for (const argument of argumentsFor(syntax.parameters, index, args)) {
        bindings.deduceFromArgument(type, argument, site);
      }
    }
    const bound = bindings.complete(scope, site);
    return bound && instanceIn(candidate, bound.scope, keyOf(bound.args), args, site);
  });
}

/** Among equally good candidates the least general wins: a plain function before any template. */
function generality({ syntax, templateParameters = [] }: UserFunction): number {
  const isBare = ({ type }: Parameter): boolean => {
    const core = coreOf(type);
    return core.kind === "named" && templateParameters.some(({ name }) => name === core.name.text);
  };
  const packs = syntax.parameters.filter(({ packNames }) => packNames).length;
  return (
    Number(templateParameters.length > 0) + syntax.parameters.filter(isBare).length + 100 * packs
  );
}

/**
 * Objects are never const here, so of two twin methods the one that is not const wins. It is the
 * one whose result can be assigned to.
 */
function winsTie(candidate: UserFunction, best: UserFunction): boolean {
  const difference = generality(candidate) - generality(best);
  return difference === 0 ? !candidate.syntax.isConst && !!best.syntax.isConst : difference < 0;
}

function costOf(
  { parameters }: FunctionInstance,
  args: readonly Operand[],
  site: Site,
  mayConstruct?: boolean,
): number | undefined {
  let total = 0;
  for (const [index, argument] of args.entries()) {
    const type = parameters[index];
    const cost = type && conversionCost(argument, type, site, mayConstruct);
    if (cost === undefined) {
      return undefined;
    }
    total += cost;
  }
  return total;
}

/** In a valid program the best candidate is no worse for any argument, so it has the least sum. */
export function chooseOverload(
  candidates: readonly UserFunction[],
  args: readonly Operand[],
  site: Site,
  options: OverloadOptions = {},
): Choice | undefined {
  let best: Choice | undefined;
  site.machine.budget.step(site.span, candidates.length);
  for (const candidate of candidates) {
    // One whose parameters have a type that we lack cannot be the one that is meant.
    const instance = takesCount(candidate, args.length)
      ? attempt(() => instantiate(candidate, args, site, options.explicit))
      : undefined;
    const cost =
      instance &&
      site.machine.budget.call(site.span, () => costOf(instance, args, site, options.mayConstruct));
    if (instance === undefined || cost === undefined) {
      continue;
    }
    if (
      best === undefined ||
      cost < best.cost ||
      (cost === best.cost && winsTie(candidate, best.instance.function))
    ) {
      best = { instance, cost };
    }
  }
  return best;
}
