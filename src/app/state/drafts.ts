// Saved work. Each piece of work is one draft in local storage, and each tab remembers in session
// storage what it shows. Nothing overwrites a draft but further edits in the tab that wrote it last.

import * as v from "valibot";
import { type Workspace, WorkspaceSchema } from "../../driver/workspace.ts";

const DRAFT_PREFIX = "offload-explorer/v1/draft/";
const TAB_KEY = "offload-explorer/v1/tab";
const MAX_DRAFTS = 20;

const DraftSchema = v.object({ savedAt: v.number(), workspace: WorkspaceSchema });
const TabSchema = v.object({ key: v.optional(v.string()), workspace: WorkspaceSchema });

export interface Draft {
  /** Every save has a new one, so a tab can only ever replace the revision that it has seen. */
  readonly key: string;
  readonly savedAt: number;
  readonly workspace: Workspace;
}

/** What a tab shows, and the draft that holds it, unless it is an untouched example or link. */
export type Opened = v.InferOutput<typeof TabSchema>;

function read<Value>(
  storage: Storage,
  key: string,
  schema: v.GenericSchema<Value>,
): Value | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), storage.getItem(key));
  return parsed.success ? parsed.output : undefined;
}

/** Newest first. Like all here, it throws a DOMException where storage is disabled or full. */
export function listDrafts(): Draft[] {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(DRAFT_PREFIX))
    .flatMap((key) => {
      const draft = read(localStorage, key, DraftSchema);
      return draft ? [{ key, ...draft }] : [];
    })
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** What this tab showed before a reload, or else a copy of the latest work. */
export function lastOpened(): Opened | undefined {
  const [latest] = listDrafts();
  return read(sessionStorage, TAB_KEY, TabSchema) ?? (latest && { workspace: latest.workspace });
}

export function rememberOpened({ key, workspace }: Opened): void {
  sessionStorage.setItem(TAB_KEY, JSON.stringify({ key, workspace }));
}

/** Saves an edit in place of the revision before it, and returns the new key. */
export function saveDraft(workspace: Workspace, previousKey: string | undefined): string {
  const savedAt = Date.now();
  const key = `${DRAFT_PREFIX}${savedAt}-${crypto.getRandomValues(new Uint32Array(1))}`;
  localStorage.setItem(key, JSON.stringify({ savedAt, workspace }));
  const outdated = previousKey
    ? [previousKey]
    : listDrafts()
        .slice(MAX_DRAFTS)
        .map((draft) => draft.key);
  for (const outdatedKey of outdated) {
    localStorage.removeItem(outdatedKey);
  }
  return key;
}
