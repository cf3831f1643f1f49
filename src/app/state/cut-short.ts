// A program that an error stops between two of its pipelines.

import type { Report } from "../../driver/report.ts";

export function hasError({ diagnostics }: Report): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

/**
 * The report with no output, if an error came before the pipeline that was picked or last shown.
 * An earlier pipeline must not take its place, and pass.
 */
export function withoutStandIn(
  report: Report,
  picked: number | undefined,
  lastGood: Report | undefined,
): Report {
  const meant = picked ?? lastGood?.chosen ?? 0;
  if (!hasError(report) || meant < report.pipelines.length) {
    return report;
  }
  const pipelines = lastGood?.pipelines ?? report.pipelines;
  return { ...report, generated: undefined, chosen: meant, pipelines };
}
