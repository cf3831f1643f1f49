// The address bar and the clipboard: what the page opens on, and the links that it hands out.

import { EXAMPLES } from "../examples/examples.ts";
import { hasUnstoredDrafts, listDrafts } from "./drafts.ts";
import { embedHtml, IS_EMBEDDED, pageUrl } from "./embedding.ts";
import { decodePermalink, encodePermalink, isPermalink, LinkError } from "./permalink.ts";
import { dropLink, keepShownWork, show } from "./session.ts";
import { complain, useStore } from "./store.ts";
import { type Opened, recallTab, rememberTab } from "./tab.ts";
import { sharedView } from "./view.ts";

/** What was wrong with the last link, which the next one makes moot. */
let complaint: string | undefined;

function withLink<Result>(action: () => Result): Result | undefined {
  if (useStore.getState().notice?.text === complaint) {
    useStore.setState({ notice: undefined });
  }
  try {
    return action();
  } catch (error) {
    if (!(error instanceof LinkError)) {
      throw error;
    }
    complaint = error.message;
    complain(complaint);
    return undefined;
  }
}

/** Undefined if the hash is no link to work. Throws a LinkError. */
function targetOf(hash: string): Opened | undefined {
  if (isPermalink(hash)) {
    const { view, ...workspace } = decodePermalink(hash);
    return { workspace, view };
  }
  const name = /^#example\/(.*)/.exec(hash)?.[1];
  const example = EXAMPLES.find((each) => each.name === name);
  if (name !== undefined && !example) {
    throw new LinkError(`There is no example named "${name}".`);
  }
  return example && { workspace: example.workspace };
}

async function followLessonLink(name: string): Promise<void> {
  const { openLesson } = await import("./lessons.ts");
  openLesson({ name });
}

export function followLink(): void {
  const lesson = /^#lesson\/(.*)/.exec(location.hash)?.[1];
  const opened = withLink(() => targetOf(location.hash));
  if (opened) {
    show(opened);
    return;
  }
  dropLink();
  if (lesson !== undefined) {
    void followLessonLink(lesson);
  }
}

/** A copy, so that editing it takes nothing from the tab that wrote it. */
function latestWork(): Opened | undefined {
  const [latest] = IS_EMBEDDED ? [] : listDrafts();
  return latest && { workspace: latest.workspace };
}

export function startSession(): void {
  const recalled = recallTab();
  const opened = recalled ?? latestWork();
  if (opened) {
    show(opened);
  }
  if (!(IS_EMBEDDED && recalled)) {
    followLink();
  }
  addEventListener("hashchange", followLink);
  addEventListener("storage", keepShownWork);
  addEventListener("pagehide", rememberTab);
  addEventListener("beforeunload", (event) => hasUnstoredDrafts() && event.preventDefault());
}

/** Undefined, with a message, if the work is too large. */
function currentLink(): string | undefined {
  return withLink(() => encodePermalink({ ...useStore.getState().workspace, view: sharedView() }));
}

async function copy(text: string, done: string, refused: string): Promise<void> {
  const outcome = await navigator.clipboard?.writeText(text).then(
    () => done,
    () => undefined,
  );
  useStore.setState({ notice: { kind: outcome ? "done" : "problem", text: outcome ?? refused } });
}

export async function share(): Promise<void> {
  const hash = currentLink();
  if (hash) {
    history.replaceState(null, "", hash);
    await copy(
      location.href,
      "Link copied. It holds the whole pipeline; nothing was uploaded.",
      "The link is in the address bar. This browser did not let the page copy it.",
    );
  }
}

export async function copyEmbedHtml(): Promise<void> {
  const hash = currentLink();
  if (hash) {
    await copy(
      embedHtml(hash),
      "HTML copied. Paste it into a course page, to show this work as it is arranged now.",
      "This browser did not let the page copy. For a frame, put ?embed before the # of a link.",
    );
  }
}

export function openInFullPage(): void {
  const hash = currentLink();
  if (hash) {
    window.open(pageUrl(hash), "_blank", "noopener");
  }
}
