// Runs the Generators that a source registers, each as a program of its own.

import { nth } from "../../ir/assert.ts";
import { type Diagnostic, DiagnosticError } from "../../ir/diagnostic.ts";
import { Call } from "../call.ts";
import type { GeneratorClass, GeneratorSettings } from "../protocol.ts";
import { Names, type Session } from "../session.ts";
import { capture } from "./capture.ts";
import { GeneratorObject, generatePipeline } from "./generator.ts";

/** For each Generator, the user's settings but those that only another one declares. */
function shareSettings(all: readonly GeneratorClass[], session: Session): GeneratorSettings[] {
  const settings = new Map(Object.entries(session.options.generatorParams));
  if (all.length === 1 || settings.size === 0) {
    return all.map(() => settings);
  }
  // A trial must not change the seeds of random numbers.
  const counts = { ...session.counts };
  const trials = all.map((one) => new GeneratorObject(one, settings, session).declareMembers());
  Object.assign(session.counts, counts);
  return trials.map((trial) => {
    const isForAnother = (name: string): boolean =>
      !trial.hasSetting(name) && trials.some((other) => other.hasSetting(name));
    return new Map([...settings].filter(([name]) => !isForAnother(name)));
  });
}

function runAlone(definition: GeneratorClass, settings: GeneratorSettings, session: Session): void {
  session.funcNames = new Names();
  session.strictFloat = false;
  const generator = new GeneratorObject(definition, settings, session).declareMembers();
  const call = new Call(session, definition.span, definition.name);
  capture(generatePipeline(generator, call), call);
}

export function runGenerators(all: readonly GeneratorClass[], session: Session): void {
  const settings = shareSettings(all, session);
  const leftOut: Diagnostic[] = [];
  for (const [index, definition] of all.entries()) {
    if (session.hasCaptured && session.usedGenerators.has(definition.name)) {
      continue;
    }
    try {
      runAlone(definition, nth(settings, index), session);
    } catch (error) {
      // A helper may take its types from the Generator that calls it.
      if (!(error instanceof DiagnosticError && error.diagnostic.code === "open-input")) {
        throw error;
      }
      leftOut.push(error.diagnostic);
      if (leftOut.length === all.length) {
        throw new DiagnosticError(nth(leftOut, 0));
      }
      const message = `${definition.name} is no pipeline by itself. ${error.diagnostic.message}`;
      session.report({ ...error.diagnostic, severity: "note", message });
    }
  }
}
