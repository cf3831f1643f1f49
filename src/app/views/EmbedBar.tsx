// The top bar of a frame in a course page.

import { ExternalLink, RotateCcw } from "lucide-react";
import type { ReactElement } from "react";
import { followLink, openInFullPage } from "../state/sharing.ts";
import { useStore } from "../state/store.ts";

export function EmbedBar(): ReactElement {
  // A lesson has a button of its own for this.
  const mayStartOver = useStore(({ draftKey, workspace }) => draftKey && !workspace.lesson);
  return (
    <header className="top-bar embedded">
      <img src="./icon.svg" alt="" width={16} height={16} />
      <h1>Offload Explorer</h1>
      <span className="spacer" />
      {mayStartOver && (
        <button type="button" className="quiet" onClick={followLink}>
          <RotateCcw size={14} />
          Start over
        </button>
      )}
      <button type="button" className="quiet" onClick={openInFullPage}>
        <ExternalLink size={14} />
        Open in a full page
      </button>
    </header>
  );
}
