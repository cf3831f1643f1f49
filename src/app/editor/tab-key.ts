// No editor traps the keyboard. Tab indents only once the user has clicked or pressed another key
// in the editor, and only until Escape.

import { type editor, KeyCode } from "monaco-editor/editor";

/** For an editor that starts with `tabFocusMode` on. */
export function letTabLeave(target: editor.ICodeEditor): void {
  const setLeaving = (tabFocusMode: boolean): void => target.updateOptions({ tabFocusMode });
  target.onMouseDown(() => setLeaving(false));
  target.onDidBlurEditorText(() => setLeaving(true));
  target.onKeyDown(({ keyCode }) => {
    if (keyCode !== KeyCode.Tab && keyCode !== KeyCode.Shift) {
      setLeaving(keyCode === KeyCode.Escape);
    }
  });
}
