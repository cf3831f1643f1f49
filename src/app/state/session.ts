// Where the workspace comes from and where it goes: links, examples and saved drafts. Each edit is
// saved, so opening something else never loses work.

import type { Workspace } from "../../driver/workspace.ts";
import { listingText } from "../../ir/listing.ts";
import {
  type Draft,
  lastOpened,
  listDrafts,
  type Opened,
  rememberOpened,
  saveDraft,
} from "./drafts.ts";
import { decodePermalink, encodePermalink, isPermalink, LinkError } from "./permalink.ts";
import { complain, useStore } from "./store.ts";

let hasStorageFailed = false;

/** Reports disabled or full storage, once. */
function withStorage<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DOMException)) {
      throw error;
    }
    if (!hasStorageFailed) {
      complain("This browser's storage is full or disabled. To keep your work, make a link to it.");
    }
    hasStorageFailed = true;
    return undefined;
  }
}

function withLink<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof LinkError)) {
      throw error;
    }
    complain(error.message);
    return undefined;
  }
}

/** A link in the address bar must always describe what the page shows. */
function dropLink(): void {
  if (location.hash) {
    history.replaceState(null, "", location.pathname + location.search);
  }
}

function show({ workspace, key }: Opened): void {
  useStore.setState({ workspace, draftKey: key, openFile: undefined, discarded: undefined });
  withStorage(() => rememberOpened({ workspace, key }));
}

export function open(opened: Opened): void {
  dropLink();
  show(opened);
}

export function savedDrafts(): readonly Draft[] {
  return withStorage(listDrafts) ?? [];
}

/** Edited kernels remember the text that they began as, which shows when the pipeline moves on. */
function withKernelsBase(workspace: Workspace): Workspace {
  const { generated } = useStore.getState();
  const kernelsBase =
    workspace.kernels === undefined
      ? undefined
      : (workspace.kernelsBase ?? (generated && listingText(generated.kernels)));
  return { ...workspace, kernelsBase };
}

export function edit(change: Partial<Workspace>): void {
  const { workspace: before, draftKey } = useStore.getState();
  const workspace = withKernelsBase({ ...before, ...change });
  dropLink();
  const key = withStorage(() => saveDraft(workspace, draftKey)) ?? draftKey;
  useStore.setState({ workspace, draftKey: key });
  withStorage(() => rememberOpened({ workspace, key }));
}

function openLink(): void {
  const workspace = isPermalink(location.hash) && withLink(() => decodePermalink(location.hash));
  if (workspace) {
    show({ workspace });
  } else {
    dropLink();
  }
}

export function startSession(): void {
  const opened = withStorage(lastOpened);
  if (opened) {
    show(opened);
  }
  openLink();
  addEventListener("hashchange", openLink);
}

export async function share(): Promise<void> {
  const hash = withLink(() => encodePermalink(useStore.getState().workspace));
  if (!hash) {
    return;
  }
  history.replaceState(null, "", hash);
  let text = "Link copied. It holds the whole pipeline; nothing was uploaded.";
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    text = "The link is in the address bar. This browser did not let the page copy it.";
  }
  useStore.setState({ notice: { kind: "done", text } });
}
