// What this tab shows after a reload, in session storage. If that fails, the drafts still hold every
// edit, so nothing is reported.

import * as v from "valibot";
import { WorkspaceSchema } from "../../driver/workspace.ts";
import { IS_EMBEDDED } from "./embedding.ts";
import { KEY_PREFIX, readStored, tryStorage } from "./storage.ts";
import { useStore } from "./store.ts";
import { currentView, ViewSchema } from "./view.ts";

const OpenedSchema = v.object({
  /** The draft that holds the workspace. An untouched example or link has none. */
  key: v.optional(v.string()),
  workspace: WorkspaceSchema,
  view: ViewSchema,
});

export type Opened = v.InferOutput<typeof OpenedSchema>;

/** The frames of one course page have one session storage, so each goes by its link. */
function tabKey(): string {
  return IS_EMBEDDED ? `${KEY_PREFIX}embed/${location.hash}` : `${KEY_PREFIX}tab`;
}

export function recallTab(): Opened | undefined {
  return tryStorage(() => readStored(sessionStorage, tabKey(), OpenedSchema));
}

export function rememberTab(): void {
  const { draftKey, workspace } = useStore.getState();
  const opened: Opened = { key: draftKey, workspace, view: currentView() };
  tryStorage(() => {
    // If there is no room for it, a reload must go to the drafts, and not to an earlier text.
    sessionStorage.removeItem(tabKey());
    sessionStorage.setItem(tabKey(), JSON.stringify(opened));
  });
}
