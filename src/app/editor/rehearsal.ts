// The browser compiles Monaco's code for editing when it first runs, which would double the time that
// the first keystroke takes. So an editor that nobody sees is typed into beforehand.

import { editor } from "monaco-editor/editor";
import type { EditorLanguage } from "./languages.ts";
import { EDITOR_OPTIONS } from "./monaco.ts";
import { changeLines } from "./text-changes.ts";

export function rehearseTyping(language: EditorLanguage): void {
  const model = editor.createModel("f(x) = 1;\ng(x) = 2;\n", language);
  const view = editor.create(document.createElement("div"), { ...EDITOR_OPTIONS, model });
  changeLines(model, "f(x) = 3;\nh(x) = 4;\ng(x) = 2;\n");
  view.trigger("keyboard", "type", { text: " " });
  view.dispose();
  model.dispose();
}
