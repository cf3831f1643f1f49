// Keeps where an editor is scrolled to among the picks, and scrolls to where a link says.

import type { editor } from "monaco-editor/editor";
import { pickTable, usePicks } from "../state/picks.ts";

const scrolls = pickTable("scrolls");

export class ScrollPick {
  readonly dispose: () => void;
  readonly #editor: editor.ICodeEditor;
  /** Undefined while the editor turns from one text to another. */
  #id: string | undefined;
  /** The pick that the editor is known to be at. Any other has come from elsewhere. */
  #own: unknown;

  constructor(codeEditor: editor.ICodeEditor) {
    this.#editor = codeEditor;
    codeEditor.onDidScrollChange(({ scrollTopChanged }) => scrollTopChanged && this.#record());
    this.dispose = usePicks.subscribe(() => this.#follow());
  }

  /** Runs `show`, which puts that document's text in the editor. */
  showing(id: string, show: () => void): void {
    const isAwaited = this.#id !== id || scrolls.get(id) !== this.#own;
    this.#id = undefined;
    show();
    this.#id = id;
    if (isAwaited && scrolls.get(id)) {
      this.#follow();
    } else {
      this.#record();
    }
  }

  #length(): number {
    return this.#editor.getModel()?.getValueLength() ?? 0;
  }

  #record(): void {
    const line = this.#editor.getVisibleRanges()[0]?.startLineNumber;
    if (this.#id !== undefined && line !== undefined) {
      const scroll = { line, length: this.#length() };
      this.#own = scroll;
      scrolls.set(this.#id, scroll);
    }
  }

  /** A generated text comes later than its link, so a pick waits for a text of its length. */
  #follow(): void {
    const wanted = this.#id === undefined ? undefined : scrolls.get(this.#id);
    if (wanted && wanted !== this.#own && wanted.length === this.#length()) {
      this.#own = wanted;
      scrollToLine(this.#editor, wanted.line);
    }
  }
}

export function scrollToLine(codeEditor: editor.ICodeEditor, line: number): void {
  // Where lines wrap depends on the width, which a new editor has not measured yet.
  codeEditor.layout();
  codeEditor.setScrollTop(line <= 1 ? 0 : codeEditor.getTopForLineNumber(line));
}
