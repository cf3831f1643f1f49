// Chooses the statement after which the new schedule stands: one that has finished between the
// pipeline's last definition and its capture.

import { codeOf, isBareArm, type Program, textOf } from "./program.ts";
import { type Execution, lineageOf } from "./trace.ts";

/** Whether another statement can be written after it, to run whenever it does. */
export function canBeFollowed({ outline: { kind, span } }: Execution, program: Program): boolean {
  if (program.language === "python") {
    return textOf(program, span).ownsLines(span);
  }
  const isWhole = kind === "control" || codeOf(program, span).endsWith(";");
  return isWhole && !isBareArm(program, span);
}

function canBeBraced({ outline: { span } }: Execution, program: Program): boolean {
  return isBareArm(program, span) && codeOf(program, span).endsWith(";");
}

/**
 * The place of the old GPU schedule is best, since any test of the target then still applies.
 * Otherwise the schedule follows the algorithm.
 */
export function chooseAnchor(program: Program): Execution | undefined {
  const { trace, outputs } = program;
  const lastDefinition = trace.definitions.findLast(({ func }) => trace.funcs.includes(func));
  const oldLaunch = trace.events.findLast(
    ({ directive, func }) => directive?.startsWith("gpu") && outputs.includes(func),
  );
  const earliest = lastDefinition ? trace.events.indexOf(lastDefinition) : 0;
  const isOpen = (one: Execution): boolean => canBeFollowed(one, program);
  const candidates = [
    ...trace.probeRuns.toReversed().filter(isOpen),
    ...lineageOf(oldLaunch?.execution).filter((one) => isOpen(one) || canBeBraced(one, program)),
    ...lineageOf(lastDefinition?.execution).filter(isOpen),
  ].filter((one) => (one.after?.eventCount ?? 0) > earliest);

  const seesOutputs = ({ after }: Execution): boolean =>
    outputs.every((output) => [...(after?.objects.values() ?? [])].includes(output));
  const once = candidates.filter((candidate) => trace.ranOnce(candidate));
  return once.find(seesOutputs) ?? once[0] ?? candidates.find(seesOutputs);
}
