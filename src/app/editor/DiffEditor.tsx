// Two versions of the kernels, to read. Monaco computes the difference in its worker.

import { editor } from "monaco-editor/editor";
import { type ReactElement, useLayoutEffect, useRef } from "react";
import { EDITOR_OPTIONS } from "./monaco.ts";

const OPTIONS: editor.IStandaloneDiffEditorConstructionOptions = {
  ...EDITOR_OPTIONS,
  readOnly: true,
  originalAriaLabel: "Generated OpenCL text",
  modifiedAriaLabel: "Edited OpenCL text",
  hideUnchangedRegions: { enabled: true },
  ignoreTrimWhitespace: false,
  renderOverviewRuler: false,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  lineDecorationsWidth: 16,
};

interface Props {
  readonly original: string;
  readonly modified: string;
}

function plainModel(text: string): editor.ITextModel {
  const model = editor.createModel(text, "opencl");
  model.updateOptions({
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}

export function DiffEditor({ original, modified }: Props): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!element.current) {
      return undefined;
    }
    const models = { original: plainModel(original), modified: plainModel(modified) };
    const view = editor.createDiffEditor(element.current, OPTIONS);
    const comparison = view.createViewModel(models);
    view.setModel(comparison);
    return () => {
      view.setModel(null);
      comparison.dispose();
      view.dispose();
      models.original.dispose();
      models.modified.dispose();
    };
  }, [original, modified]);
  return <div className="code-editor" ref={element} />;
}
