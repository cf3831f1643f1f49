// One Monaco editor that shows one of several documents, each with its own history and position.

import { editor, Range } from "monaco-editor/editor";
import type { Position } from "../../ir/source.ts";
import { isMostlyIn } from "../state/likeness.ts";
import { acceptOnEnterOnceChosen } from "./assistance.ts";
import type { EditorLanguage } from "./languages.ts";
import { EditorLinks } from "./linking.ts";
import { EDITOR_OPTIONS } from "./monaco.ts";
import { ScrollPick, scrollToLine } from "./scroll-pick.ts";

export interface Document {
  readonly id: string;
  readonly label: string;
  readonly language: EditorLanguage;
  readonly text: string;
  /** Whether the text is the compiler's, so that the user cannot undo a change to it. */
  readonly isGenerated?: boolean;
  /** Where a generated text starts to be of interest, if not at its first line. */
  readonly openingLine?: number;
  /** Without it, the document is read-only. `isPasted` says that most of the text came at once. */
  readonly onEdit?: (text: string, isPasted: boolean) => void;
}

interface Page {
  readonly model: editor.ITextModel;
  view: editor.ICodeEditorViewState | null;
  /** Whether it holds the user's text, whose loss must be undoable. */
  isWorthKeeping: boolean;
}

/** By their documents' ids. They outlive the editors, so that hiding a pane loses no history. */
const pages = new Map<string, Page>();

function newPage(): Page {
  const model = editor.createModel("");
  model.setEOL(editor.EndOfLineSequence.LF);
  model.updateOptions({
    indentSize: 2,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return { model, view: null, isWorthKeeping: false };
}

/** Replaces only the part that differs, as one step of the undo history. */
function patch(model: editor.ITextModel, text: string): void {
  const old = model.getValue();
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === text[head]) {
    head++;
  }
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) {
    tail++;
  }
  const range = Range.fromPositions(
    model.getPositionAt(head),
    model.getPositionAt(old.length - tail),
  );
  model.pushStackElement();
  model.pushEditOperations([], [{ range, text: text.slice(head, text.length - tail) }], () => null);
  model.pushStackElement();
}

export class DocumentEditor {
  readonly links: EditorLinks;
  readonly #editor: editor.IStandaloneCodeEditor;
  readonly #scroll: ScrollPick;
  #document: Document | undefined;
  #isShowing = false;

  constructor(element: HTMLElement) {
    this.#editor = editor.create(element, { ...EDITOR_OPTIONS, model: null });
    this.links = new EditorLinks(this.#editor);
    this.#scroll = new ScrollPick(this.#editor);
    acceptOnEnterOnceChosen(this.#editor);
    // A list of problems that opens below must not hide the line being typed.
    this.#editor.onDidLayoutChange(() => {
      const position = this.#editor.getPosition();
      if (position && this.#editor.hasTextFocus()) {
        this.#editor.revealPosition(position);
      }
    });
    this.#editor.onDidChangeModelContent(({ changes }) => {
      if (!this.#isShowing) {
        const text = this.#editor.getValue();
        const inserted = Math.max(...changes.map((change) => change.text.length));
        this.#document?.onEdit?.(text, inserted > 1 && inserted > text.length / 2);
      }
    });
  }

  get model(): editor.ITextModel | null {
    return this.#editor.getModel();
  }

  show(document: Document): void {
    this.#scroll.showing(document.id, () => this.#show(document));
  }

  #show(document: Document): void {
    const isNew = !pages.has(document.id);
    const page = this.#turnTo(document.id);
    const { model, isWorthKeeping } = page;
    page.isWorthKeeping = !document.isGenerated;
    this.#document = document;
    this.#editor.updateOptions({ readOnly: !document.onEdit, ariaLabel: document.label });
    editor.setModelLanguage(model, document.language);

    const text = document.text.replace(/\r\n?/g, "\n");
    if (model.getValue() === text) {
      return;
    }
    this.#isShowing = true;
    if (isNew || (document.isGenerated && !isWorthKeeping)) {
      // The place that the user was reading still means something in a text that is much the same.
      const kept = isMostlyIn(text, model.getValue()) ? this.#editor.getScrollTop() : undefined;
      model.setValue(text);
      model.setEOL(editor.EndOfLineSequence.LF);
      if (kept === undefined) {
        scrollToLine(this.#editor, document.openingLine ?? 1);
      } else {
        this.#editor.setScrollTop(kept);
      }
    } else {
      patch(model, text);
    }
    this.#isShowing = false;
  }

  reveal({ line, column }: Position): void {
    // It may have been hidden until now.
    this.#editor.layout();
    this.#editor.setPosition({ lineNumber: line, column });
    this.#editor.revealLineInCenterIfOutsideViewport(line);
    this.#editor.focus();
  }

  dispose(): void {
    this.links.dispose();
    this.#scroll.dispose();
    this.#rememberPosition();
    this.#editor.dispose();
  }

  #rememberPosition(): void {
    const current = this.#document && pages.get(this.#document.id);
    if (current) {
      current.view = this.#editor.saveViewState();
    }
  }

  #turnTo(id: string): Page {
    const page = pages.get(id) ?? newPage();
    pages.set(id, page);
    if (id !== this.#document?.id) {
      this.#rememberPosition();
      this.#editor.setModel(page.model);
      this.#editor.restoreViewState(page.view);
    }
    return page;
  }
}
