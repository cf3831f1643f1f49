// The drafts in this browser, newest first.

import { Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { type Draft, listDrafts } from "../../state/drafts.ts";
import { deleteDraft, open } from "../../state/session.ts";
import { IconButton } from "../Pane.tsx";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

/** The first line that says something about this program rather than any. */
function titleOf({ workspace }: Draft): string {
  if (workspace.lesson) {
    return `Lesson: ${workspace.lesson.name}`;
  }
  const lines = workspace.source.split("\n", 50).map((line) => line.trim());
  const telling = lines.find(
    (line) => line && !/^(#include|using|import|from|int main)\b/.test(line),
  );
  return telling?.replace(/^(\/\/|#)\s*/, "").slice(0, 80) ?? "Empty";
}

export function SavedWork(): ReactElement {
  const [drafts, setDrafts] = useState(listDrafts);
  const remove = (draft: Draft): void => {
    if (confirm(`Delete "${titleOf(draft)}"? This cannot be undone.`)) {
      deleteDraft(draft.key);
      setDrafts(listDrafts());
    }
  };
  return (
    <div className="saved-work">
      <h2>Your work</h2>
      {drafts.length === 0 && <p className="muted">Whatever you edit is kept here.</p>}
      <ul aria-label="Your work">
        {drafts.map((draft) => (
          <li key={draft.key}>
            <button type="submit" onClick={() => open(draft)}>
              <span>{titleOf(draft)}</span>
              <small data-stored={draft.isStored}>
                {draft.isStored ? TIME.format(draft.savedAt) : "Not saved: lost if this tab closes"}
              </small>
            </button>
            <IconButton icon={Trash2} label="Delete this draft" onClick={() => remove(draft)} />
          </li>
        ))}
      </ul>
    </div>
  );
}
