// Saved work. Each piece of work is one draft in local storage. Nothing removes a draft but the
// user, or a further edit of that very revision.

import * as v from "valibot";
import { type Workspace, WorkspaceSchema } from "../../driver/workspace.ts";
import { KEY_PREFIX, localKeys, readStored, storeLocally, tryStorage } from "./storage.ts";

const DRAFT_PREFIX = `${KEY_PREFIX}draft/`;

const DraftSchema = v.object({
  savedAt: v.pipe(
    v.number(),
    v.check((time) => !Number.isNaN(new Date(time).getTime())),
  ),
  workspace: WorkspaceSchema,
});

export interface Draft {
  /** Every save has a new one, so a tab can only ever replace the revision that it has seen. */
  readonly key: string;
  readonly savedAt: number;
  readonly workspace: Workspace;
  /** False if storage refused it. Then it lasts only as long as the page. */
  readonly isStored: boolean;
}

const unstored = new Map<string, Draft>();

export function hasUnstoredDrafts(): boolean {
  return unstored.size > 0;
}

export function hasDraft(key: string): boolean {
  return unstored.has(key) || localKeys(DRAFT_PREFIX).includes(key);
}

/** Newest first. */
export function listDrafts(): Draft[] {
  const stored = localKeys(DRAFT_PREFIX).flatMap((key) => {
    const draft = readStored(localStorage, key, DraftSchema);
    return draft ? { ...draft, key, isStored: true } : [];
  });
  return [...stored, ...unstored.values()].sort((a, b) => b.savedAt - a.savedAt);
}

export function removeDraft(key: string): void {
  unstored.delete(key);
  tryStorage(() => localStorage.removeItem(key));
}

/** Saves an edit in place of the revision before it, and returns the new key. */
export function saveDraft(workspace: Workspace, previousKey?: string): string {
  const savedAt = Date.now();
  const key = `${DRAFT_PREFIX}${savedAt}-${crypto.getRandomValues(new Uint32Array(1))}`;
  const isStored = storeLocally(key, { savedAt, workspace });
  if (!isStored) {
    unstored.set(key, { key, savedAt, workspace, isStored });
  }
  // The last revision that storage took is better than none.
  if (previousKey && (isStored || unstored.has(previousKey))) {
    removeDraft(previousKey);
  }
  return key;
}
