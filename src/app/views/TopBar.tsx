// The name, the menu of examples and saved work, and the two ways to take the work away.

import { ChevronDown, Download, Link, LoaderCircle } from "lucide-react";
import { type ReactElement, useId, useState } from "react";
import { EXAMPLES } from "../examples/examples.ts";
import type { Draft, Opened } from "../state/drafts.ts";
import { download } from "../state/engine.ts";
import { open, savedDrafts, share } from "../state/session.ts";
import { useStore } from "../state/store.ts";
import { OptionsMenu } from "./OptionsMenu.tsx";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

/** The first line that says something about this program rather than any. */
function titleOf({ workspace }: Draft): string {
  const lines = workspace.source.split("\n", 50).map((line) => line.trim());
  const telling = lines.find((line) => line && !/^(#include|using|import|from)\b/.test(line));
  return telling?.replace(/^(\/\/|#)\s*/, "").slice(0, 80) ?? "Empty";
}

function ExamplesMenu(): ReactElement {
  const id = useId();
  const [drafts, setDrafts] = useState<readonly Draft[]>([]);
  const item = (key: string, title: string, opened: Opened, detail?: string): ReactElement => (
    <button key={key} type="button" popoverTarget={id} onClick={() => open(opened)}>
      <span>{title}</span>
      <small>{detail}</small>
    </button>
  );
  return (
    <>
      <button type="button" popoverTarget={id} onClick={() => setDrafts(savedDrafts())}>
        Examples
        <ChevronDown size={14} />
      </button>
      <div id={id} popover="auto" className="menu">
        {EXAMPLES.map(({ title, workspace }) => item(title, title, { workspace }))}
        {drafts.length > 0 && <h2>Your recent work</h2>}
        {drafts.map((draft) => item(draft.key, titleOf(draft), draft, TIME.format(draft.savedAt)))}
      </div>
    </>
  );
}

export function TopBar(): ReactElement {
  const isDownloading = useStore((state) => state.isDownloading);
  return (
    <header className="top-bar">
      <img src="./icon.svg" alt="" width={22} height={22} />
      <h1>Offload Explorer</h1>
      <ExamplesMenu />
      <OptionsMenu />
      <p className="tagline">
        Halide in; plain host C and OpenCL kernels out, checked as you type.
      </p>
      <span className="spacer" />
      <button type="button" title="Copy a link to this work" onClick={share}>
        <Link size={14} />
        Share
      </button>
      <button
        type="button"
        className="primary"
        title="Save the C project as a zip"
        disabled={isDownloading}
        onClick={download}
      >
        {isDownloading ? <LoaderCircle size={14} className="spin" /> : <Download size={14} />}
        Download
      </button>
    </header>
  );
}
