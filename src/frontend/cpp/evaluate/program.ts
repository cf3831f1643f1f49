// Runs a whole source: its declarations and a snippet's statements, then `main`, then its Generators.

import type { Span } from "../../../ir/source.ts";
import type { Statement } from "../syntax/ast.ts";
import { halideNamespace } from "./bridge.ts";
import { toArithmetic } from "./convert.ts";
import { openNamespace, runDeclarations } from "./declarations.ts";
import { invoke, methodsNamed } from "./functions.ts";
import { GeneratorSteps } from "./generators.ts";
import { derivesFrom } from "./instances.ts";
import { fail, type Machine, type Registration } from "./machine.ts";
import { Pointer, ValueStorage } from "./memory.ts";
import { scalarOf } from "./numbers.ts";
import { type Entity, only, Scope } from "./scope.ts";
import { NUMBER_TYPES, pointerTo } from "./types.ts";
import { load } from "./values.ts";

/** Where a snippet's declarations start. Undefined if the source has a `main` or a Generator. */
export function findSnippetStart(program: readonly Statement[]): Span | undefined {
  const isEntry = (statement: Statement): boolean =>
    (statement.kind === "function" && statement.name.text === "main") ||
    (statement.kind === "class" && statement.bases.some(({ text }) => text === "Generator")) ||
    (statement.kind === "namespace" && statement.body.some(isEntry));
  const first = program.find(({ kind, span }) => span.file === 0 && kind !== "usingNamespace");
  if (first === undefined || program.some(isEntry)) {
    return undefined;
  }
  return { ...first.span, end: first.span.start };
}

function runMain(scope: Scope, name: string, span: Span): number {
  const site = scope.site(span);
  const main = scope.own("main", site);
  const syntax = main?.kind === "functions" ? main.overloads[0]?.syntax : undefined;
  if (main?.kind !== "functions" || syntax === undefined) {
    return 0;
  }
  const argv = new Pointer(new ValueStorage(pointerTo(NUMBER_TYPES.i8), [name, null]), 0);
  const args = [1, argv].slice(0, syntax.parameters.length);
  const result = load(invoke(main.overloads, args, scope.site(syntax.name.span), {}));
  return Number(scalarOf(toArithmetic(result, site) ?? 0)) & 0xff;
}

/** The registered Generators, or failing those, each Generator class that no other derives from. */
function generatorsOf(machine: Machine): Registration[] {
  const { registrations, generatorClasses } = machine;
  if (registrations.length > 0 || machine.halide.hasCaptured()) {
    return registrations;
  }
  return generatorClasses
    .filter((type) => !generatorClasses.some((other) => other !== type && derivesFrom(other, type)))
    .filter((type) => methodsNamed(type, "generate", type.scope.site(type.span)).length > 0)
    .map((type) => ({ name: type.name, class: type, span: type.span }));
}

function chooseGenerators(machine: Machine, wanted: string | undefined): Registration[] {
  const all = generatorsOf(machine);
  const [first, second] = all;
  if (wanted === undefined || first === undefined || second === undefined) {
    return all;
  }
  const chosen = all.filter(({ name, class: type }) => name === wanted || type.name === wanted);
  const names = all.map(({ name }) => name).join(", ");
  return chosen.length > 0
    ? chosen
    : fail(
        { machine, span: first.span },
        "no-such-generator",
        `No Generator is named ${wanted}. There are: ${names}.`,
      );
}

/** Returns the exit status. `func` names a snippet's output, or one Generator of several. */
export function runProgram(
  program: readonly Statement[],
  machine: Machine,
  name: string,
  func: string | undefined,
): number {
  const scope = new Scope("namespace", machine);
  const span = program.at(-1)?.span ?? { file: 0, start: 0, end: 0 };
  const halide: Entity = {
    kind: "namespace",
    namespace: machine.library.inHalide(halideNamespace(machine.halide.root, scope.site(span))),
  };
  scope.imports.push(only("Halide", halide));
  // Headers add to these, perhaps after a `using namespace` has named them.
  openNamespace(["Halide", "Tools"], scope, span);
  machine.budget.call(span, () => runDeclarations(program, scope));
  const status = runMain(scope, name, span);
  const generators = chooseGenerators(machine, func);
  machine.halide.runGenerators(generators.map((one) => new GeneratorSteps(one, machine)));
  if (status === 0 && !machine.halide.hasCaptured()) {
    machine.halide.captureUnmarked(func, span);
  }
  return status;
}
