// Links one editor to the others: stage colours in its margin, what is lit, and what it points at.

import { editor, type IDisposable, type IPosition, Range } from "monaco-editor/editor";
import type { Anchor, LineLinks } from "../../driver/links.ts";
import type { StageMark } from "../../driver/stage-marks.ts";
import {
  anchorsAt,
  type Focus,
  glowOf,
  isSameFocus,
  linesWorthSeeing,
  litAnchors,
} from "../links/lighting.ts";
import { follow, hover, useFocus } from "../state/focus.ts";
import { stageClass } from "../views/stage-colors.tsx";

/** What an editor shows: a file of the source, or generated lines. */
export type Linked = { readonly stages: readonly StageMark[] } & (
  | { readonly file: string; readonly anchors: readonly Anchor[] }
  | { readonly lines: LineLinks }
);

type Decoration = editor.IModelDeltaDecoration;

const STICKINESS = editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;

/** Marks counterparts beside the scroll bar too, so that those out of sight can be found. */
const RULER_MARK = {
  color: { id: "editorOverviewRuler.rangeHighlightForeground" },
  position: editor.OverviewRulerLane.Right,
};

function rangeOf({ start, end }: Anchor): Range {
  return new Range(start.line, start.column, end.line, end.column);
}

function lineRange(index: number): Range {
  return new Range(index + 1, 1, index + 1, 1);
}

function stripesOf(linked: Linked): Decoration[] {
  const stripe = (range: Range, func: string | undefined): Decoration[] => {
    const linesDecorationsClassName = `stripe ${stageClass(linked.stages, func)}`;
    const options = { linesDecorationsClassName, isWholeLine: true, stickiness: STICKINESS };
    return func === undefined ? [] : [{ range, options }];
  };
  return "lines" in linked
    ? linked.lines.flatMap((link, index) => stripe(lineRange(index), link?.func))
    : linked.anchors
        .filter(({ file }) => file === linked.file)
        .flatMap((anchor) => stripe(rangeOf(anchor), anchor.funcs[0]));
}

function ownLitAnchors(linked: Linked, focus: Focus): Anchor[] {
  return "lines" in linked
    ? []
    : litAnchors(linked.anchors, focus).filter(({ file }) => file === linked.file);
}

function glowsOf(linked: Linked, focus: Focus): Decoration[] {
  if (!("lines" in linked)) {
    return ownLitAnchors(linked, focus).map((anchor) => ({
      range: rangeOf(anchor),
      options: { className: `lit-strong ${stageClass(linked.stages, anchor.funcs[0])}` },
    }));
  }
  return linked.lines.flatMap((link, index) => {
    const glow = link && glowOf(link, focus);
    const className = `lit-${glow} ${stageClass(linked.stages, link?.func)}`;
    const overviewRuler = glow === "strong" ? RULER_MARK : undefined;
    const options = { className, overviewRuler, isWholeLine: true };
    return glow ? { range: lineRange(index), options } : [];
  });
}

function focusAt(linked: Linked, { lineNumber: line, column }: IPosition): Focus | undefined {
  if ("lines" in linked) {
    const link = linked.lines[line - 1];
    return link && { kind: "line", link };
  }
  const anchors = anchorsAt(linked.anchors, linked.file, { line, column });
  return anchors.length > 0 ? { kind: "source", anchors } : undefined;
}

export class EditorLinks {
  readonly #editor: editor.ICodeEditor;
  readonly #stripes: editor.IEditorDecorationsCollection;
  readonly #glows: editor.IEditorDecorationsCollection;
  readonly #subscriptions: readonly IDisposable[];
  #linked: Linked | undefined;

  constructor(view: editor.ICodeEditor) {
    this.#editor = view;
    this.#stripes = view.createDecorationsCollection();
    this.#glows = view.createDecorationsCollection();
    this.#subscriptions = [
      view.onMouseMove(({ target }) => this.#pointerMoved(target)),
      view.onMouseLeave(() => hover(undefined)),
      view.onDidChangeCursorPosition((event) => this.#cursorMoved(event)),
      view.onDidBlurEditorText(() => useFocus.setState({ cursor: undefined })),
      {
        dispose: useFocus.subscribe(({ followed }, before) => {
          this.#light();
          if (followed && followed !== before.followed && followed.from !== this) {
            this.#scrollTo(followed.focus);
          }
        }),
      },
    ];
  }

  /** Without links, as while the source is being changed, the stripes move with the text. */
  show(linked: Linked | undefined): void {
    this.#linked = linked;
    if (linked) {
      this.#stripes.set(stripesOf(linked));
    }
    this.#light();
  }

  dispose(): void {
    for (const subscription of this.#subscriptions) {
      subscription.dispose();
    }
  }

  #focusAt(position: IPosition | null): Focus | undefined {
    return this.#linked && position ? focusAt(this.#linked, position) : undefined;
  }

  #pointerMoved({ position }: editor.IMouseTarget): void {
    const focus = this.#focusAt(position);
    if (!isSameFocus(focus, useFocus.getState().hovered)) {
      hover(focus);
    }
  }

  /** Typing and selecting move the cursor too, and then the other panes must stay still. */
  #cursorMoved({ position, reason }: editor.ICursorPositionChangedEvent): void {
    const isPointing =
      reason === editor.CursorChangeReason.Explicit && this.#editor.getSelection()?.isEmpty();
    const cursor = isPointing ? this.#focusAt(position) : undefined;
    if (this.#editor.hasTextFocus()) {
      useFocus.setState({ cursor, hovered: undefined });
    }
    if (cursor) {
      follow(cursor, this);
    }
  }

  #light(): void {
    const { hovered, cursor } = useFocus.getState();
    const focus = hovered ?? cursor;
    this.#glows.set(this.#linked && focus ? glowsOf(this.#linked, focus) : []);
  }

  #scrollTo(focus: Focus): void {
    const linked = this.#linked;
    if (!linked) {
      return;
    }
    const lines =
      "lines" in linked
        ? linesWorthSeeing(linked.lines, focus)
        : ownLitAnchors(linked, focus)
            .slice(0, 1)
            .map(({ start }) => start.line);
    const visible = this.#editor.getVisibleRanges();
    const isInSight = (line: number): boolean =>
      visible.some((range) => range.startLineNumber <= line && line <= range.endLineNumber);
    const [first] = lines;
    if (first !== undefined && !lines.some(isInSight)) {
      const top = this.#editor.getTopForLineNumber(Math.max(first - 1, 1));
      this.#editor.setScrollTop(top, editor.ScrollType.Smooth);
    }
  }
}
