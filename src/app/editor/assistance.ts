// Sentences on hovering, and completion, in Monaco's terms.

import { type editor, KeyCode, languages, type Position, Range } from "monaco-editor/editor";
import "monaco-editor/editor/contrib/suggest/browser/suggestController";
import type { Language } from "../../frontend/frontend.ts";
import { complete } from "../help/completion.ts";
import { explain, explainDirective } from "../help/explain.ts";
import type { EditorLanguage } from "./languages.ts";

const KINDS = {
  user: languages.CompletionItemKind.Variable,
  member: languages.CompletionItemKind.Method,
  api: languages.CompletionItemKind.Function,
};

function hoverAt(model: editor.ITextModel, position: Position): languages.Hover | undefined {
  const found = model.getWordAtPosition(position);
  if (!found) {
    return undefined;
  }
  const { word, startColumn, endColumn } = found;
  const { lineNumber } = position;
  const before = model.getLineContent(lineNumber).slice(0, startColumn - 1);
  const sentence = explain(model.getLanguageId() as EditorLanguage, before, word);
  const range = new Range(lineNumber, startColumn, lineNumber, endColumn);
  return sentence ? { range, contents: [{ value: `**\`${word}\`** ${sentence}` }] } : undefined;
}

async function completionsAt(
  model: editor.ITextModel,
  position: Position,
): Promise<languages.CompletionList> {
  const { startColumn, endColumn } = model.getWordUntilPosition(position);
  const range = new Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
  const text = model.getValue();
  const before = text.slice(0, model.getOffsetAt(range.getStartPosition()));
  const after = text.slice(model.getOffsetAt(position));
  const language = model.getLanguageId() as Language;
  const { apiNames } = await import("../../halide/names.ts");
  const suggestions = complete({ language, api: apiNames(), before, after }).map(
    ({ name, kind, owner }) => {
      const sentence = kind === "member" ? explainDirective(name) : undefined;
      // The user's own names and the directives are the likeliest.
      const isLikely = sentence !== undefined || (kind === "user" && owner !== undefined);
      return {
        label: { label: name, description: owner },
        kind: KINDS[kind],
        insertText: name,
        sortText: `${isLikely ? 0 : 1}${name}`,
        documentation: sentence && { value: sentence },
        range,
      };
    },
  );
  return { suggestions };
}

export function registerAssistance(): void {
  languages.registerHoverProvider(["cpp", "python", "opencl", "ptx", "loop-nest"], {
    provideHover: hoverAt,
  });
  languages.registerCompletionItemProvider(["cpp", "python"], {
    triggerCharacters: [".", ":"],
    provideCompletionItems: (model, position, { triggerCharacter }) => {
      const line = model.getLineContent(position.lineNumber).slice(0, position.column - 1);
      const isLoneColon = triggerCharacter === ":" && !line.endsWith("::");
      return isLoneColon ? undefined : completionsAt(model, position);
    },
  });
}

/** Enter ends the line, as it would with no list open, unless the arrow keys have chosen an item. */
export function acceptOnEnterOnceChosen(view: editor.ICodeEditor): void {
  view.onKeyDown(({ keyCode }) => {
    if (keyCode !== KeyCode.Enter) {
      const isChoosing = keyCode === KeyCode.UpArrow || keyCode === KeyCode.DownArrow;
      view.updateOptions({ acceptSuggestionOnEnter: isChoosing ? "on" : "off" });
    }
  });
}
