// One Monaco editor that shows one of several documents, each with its own history and position.

import { editor } from "monaco-editor/editor";
import type { Position } from "../../ir/source.ts";
import type { Arrival } from "../state/files.ts";
import { isMostlyIn } from "../state/likeness.ts";
import { acceptOnEnterOnceChosen } from "./assistance.ts";
import type { EditorLanguage } from "./languages.ts";
import { EditorLinks } from "./linking.ts";
import { EDITOR_OPTIONS } from "./monaco.ts";
import { ScrollPick, scrollToLine } from "./scroll-pick.ts";
import { changeLines, changeUndoably } from "./text-changes.ts";

export interface Document {
  readonly id: string;
  readonly label: string;
  readonly language: EditorLanguage;
  readonly text: string;
  /** Whether the text is the compiler's, so that the user cannot undo a change to it. */
  readonly isGenerated?: boolean;
  /** Where the text starts to be of interest, if not at its first line. */
  readonly openingLine?: number;
  /** A change of this number says that the text is other work, with no history to undo. */
  readonly opening?: number;
  /** Without it, the document is read-only. */
  readonly onEdit?: (text: string, arrival?: Arrival) => void;
}

interface Page {
  readonly model: editor.ITextModel;
  view: editor.ICodeEditorViewState | null;
  /** Whether it holds the user's text, whose loss must be undoable. */
  isWorthKeeping: boolean;
  opening: number | undefined;
}

/** By their documents' ids. They outlive the editors, so that hiding a pane loses no history. */
const pages = new Map<string, Page>();
/** Each header that was ever open has one. */
const MAX_PAGES = 32;

function newPage(): Page {
  const model = editor.createModel("");
  model.setEOL(editor.EndOfLineSequence.LF);
  model.updateOptions({
    indentSize: 2,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return { model, view: null, isWorthKeeping: false, opening: undefined };
}

/** The page of that document, which becomes the most recently used. */
function pageOf(id: string): Page {
  const page = pages.get(id) ?? newPage();
  pages.delete(id);
  pages.set(id, page);
  for (const [oldId, { model }] of [...pages].slice(0, -MAX_PAGES)) {
    if (!model.isAttachedToEditor()) {
      pages.delete(oldId);
      model.dispose();
    }
  }
  return page;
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
    this.#editor.onDidChangeModelContent(({ changes, isUndoing, isRedoing }) => {
      if (!this.#isShowing) {
        const text = this.#editor.getValue();
        const inserted = Math.max(...changes.map((change) => change.text.length));
        const isMost = inserted > 1 && inserted > text.length / 2;
        const arrival = isUndoing || isRedoing ? "restored" : "pasted";
        this.#document?.onEdit?.(text, isMost ? arrival : undefined);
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
    const isOtherWork = page.opening !== document.opening;
    page.isWorthKeeping = !document.isGenerated;
    page.opening = document.opening;
    this.#document = document;
    this.#editor.updateOptions({ readOnly: !document.onEdit, ariaLabel: document.label });
    editor.setModelLanguage(model, document.language);

    const text = document.text.replace(/\r\n?/g, "\n");
    if (model.getValue() === text && !isOtherWork) {
      return;
    }
    const { openingLine = 1 } = document;
    this.#isShowing = true;
    if (isOtherWork) {
      this.#startAfresh(model, text, openingLine);
    } else if (isNew || (document.isGenerated && !isWorthKeeping)) {
      this.#replace(model, text, openingLine);
    } else {
      const isEdit = isMostlyIn(model.getValue(), text);
      const end = changeUndoably(model, text);
      // What a fix or Tune has written comes into sight.
      if (isEdit) {
        this.#editor.revealPosition(end, editor.ScrollType.Immediate);
      } else {
        this.#editor.setPosition({ lineNumber: openingLine, column: 1 });
        scrollToLine(this.#editor, openingLine);
      }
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

  #startAfresh(model: editor.ITextModel, text: string, openingLine: number): void {
    model.setValue(text);
    model.setEOL(editor.EndOfLineSequence.LF);
    this.#editor.setPosition({ lineNumber: openingLine, column: 1 });
    scrollToLine(this.#editor, openingLine);
  }

  #replace(model: editor.ITextModel, text: string, openingLine: number): void {
    // The place that the user was reading still means something in a text that is much the same.
    const isAlike = isMostlyIn(text, model.getValue());
    if (isAlike && changeLines(model, text)) {
      return;
    }
    const top = this.#editor.getScrollTop();
    this.#startAfresh(model, text, openingLine);
    if (isAlike) {
      this.#editor.setScrollTop(top);
    }
  }

  #rememberPosition(): void {
    const current = this.#document && pages.get(this.#document.id);
    if (current) {
      current.view = this.#editor.saveViewState();
    }
  }

  #turnTo(id: string): Page {
    const page = pageOf(id);
    if (id !== this.#document?.id) {
      this.#rememberPosition();
      this.#editor.setModel(page.model);
      this.#editor.restoreViewState(page.view);
    }
    return page;
  }
}
