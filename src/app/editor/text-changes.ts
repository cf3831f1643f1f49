// Turns a model's text into another by changing only what differs, so that Monaco has little to
// colour and draw again.

import { diffLines } from "diff";
import { type editor, type IPosition, Range } from "monaco-editor/editor";

/** With more, setting the whole text is as quick. */
const MAX_CHANGED_LINES = 100;
/** A model keeps all that was ever inserted in it, until its whole text is set. */
const MAX_EDITS_IN_A_ROW = 50;

function rangeOf(model: editor.ITextModel, start: number, end: number): Range {
  return Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
}

/** As one step of the undo history. Gives where the change ends. */
export function changeUndoably(model: editor.ITextModel, text: string): IPosition {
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
  const range = rangeOf(model, head, old.length - tail);
  model.pushStackElement();
  model.pushEditOperations([], [{ range, text: text.slice(head, text.length - tail) }], () => null);
  model.pushStackElement();
  return model.getPositionAt(text.length - tail);
}

/** Leaves no history. It does nothing, and says so, where the whole text is better set. */
export function changeLines(model: editor.ITextModel, text: string): boolean {
  if (model.canUndo() || model.canRedo() || model.getVersionId() % MAX_EDITS_IN_A_ROW === 0) {
    return false;
  }
  const parts = diffLines(model.getValue(), text, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) {
    return false;
  }
  const edits: editor.IIdentifiedSingleEditOperation[] = [];
  let offset = 0;
  for (const { value, added, removed } of parts) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      edits.push({ range: rangeOf(model, offset, end), text: added ? value : "" });
    }
    offset = end;
  }
  model.applyEdits(edits);
  return true;
}
