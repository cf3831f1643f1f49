// Shows diagnostics in an editor's text, with their fixes behind the light bulb.

import { editor, type IDisposable, languages, MarkerSeverity, Range } from "monaco-editor/editor";
import type { Located } from "../../driver/report.ts";
import { applyFix } from "../state/files.ts";

const SEVERITIES = {
  error: MarkerSeverity.Error,
  warning: MarkerSeverity.Warning,
  note: MarkerSeverity.Info,
};

const APPLY_FIX = "offload.applyFix";
editor.registerCommand(APPLY_FIX, (_, diagnostic: Located) => applyFix(diagnostic));

function rangeOf({ start, end }: Located): Range {
  return new Range(start.line, start.column, end.line, end.column);
}

function fixesAt(diagnostics: readonly Located[], range: Range): languages.CodeAction[] {
  return diagnostics.flatMap((diagnostic) => {
    const title = diagnostic.fix?.title;
    if (!title || !Range.areIntersectingOrTouching(range, rangeOf(diagnostic))) {
      return [];
    }
    return { title, kind: "quickfix", command: { id: APPLY_FIX, title, arguments: [diagnostic] } };
  });
}

/** Disposing of the result withdraws the fixes. The markers stay until the next call. */
export function showDiagnostics(
  model: editor.ITextModel,
  diagnostics: readonly Located[],
): IDisposable | undefined {
  const markers = diagnostics.map((diagnostic) => ({
    ...rangeOf(diagnostic),
    severity: SEVERITIES[diagnostic.severity],
    message: diagnostic.message,
    code: diagnostic.code,
  }));
  editor.setModelMarkers(model, "offload", markers);
  if (!diagnostics.some(({ fix }) => fix)) {
    return undefined;
  }
  return languages.registerCodeActionProvider(model.getLanguageId(), {
    provideCodeActions: (asked, range) => ({
      actions: asked === model ? fixesAt(diagnostics, range) : [],
      dispose: () => undefined,
    }),
  });
}
