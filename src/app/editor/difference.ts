// Monaco's view of two versions of a text. It computes the difference in its worker.

import { editor } from "monaco-editor/editor";
import type { EditorLanguage } from "./languages.ts";
import { EDITOR_OPTIONS } from "./monaco.ts";

const OPTIONS: editor.IStandaloneDiffEditorConstructionOptions = {
  ...EDITOR_OPTIONS,
  readOnly: true,
  ignoreTrimWhitespace: false,
  renderOverviewRuler: false,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  lineDecorationsWidth: 16,
  // Two columns of 80 characters.
  renderSideBySideInlineBreakpoint: 1300,
};

export interface Versions {
  readonly language: EditorLanguage;
  readonly labels: readonly [original: string, modified: string];
  readonly original: string;
  readonly modified: string;
}

function plainModel(text: string, language: EditorLanguage): editor.ITextModel {
  const model = editor.createModel(text, language);
  model.updateOptions({
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}

/** Removed lines are drawn once, with the colours known by then, so those must not come later. */
function colourNow(model: editor.ITextModel): void {
  editor.colorizeModelLine(model, model.getLineCount());
}

/** A diff editor clears the labels of its two sides whenever it changes their options. */
function keepLabelled(side: editor.ICodeEditor, ariaLabel: string): void {
  side.onDidChangeConfiguration(() => side.updateOptions({ ariaLabel }));
  side.updateOptions({ ariaLabel });
}

/**
 * Monaco makes all its tooltips with the services of its newest editor, and those of a diff editor
 * end with it. A plain editor's last, so one is made after it; else the list of completions breaks.
 */
function releaseTooltips(): void {
  editor.create(document.createElement("div"), { model: null }).dispose();
}

/** Returns a function that takes the view away. */
export function showDifference(element: HTMLElement, versions: Versions): () => void {
  const { language, labels, original, modified } = versions;
  const models = {
    original: plainModel(original, language),
    modified: plainModel(modified, language),
  };
  colourNow(models.original);
  const view = editor.createDiffEditor(element, {
    ...OPTIONS,
    hideUnchangedRegions: { enabled: original !== modified },
  });
  keepLabelled(view.getOriginalEditor(), labels[0]);
  keepLabelled(view.getModifiedEditor(), labels[1]);
  releaseTooltips();
  const comparison = view.createViewModel(models);
  view.setModel(comparison);
  return () => {
    view.setModel(null);
    comparison.dispose();
    view.dispose();
    models.original.dispose();
    models.modified.dispose();
  };
}
