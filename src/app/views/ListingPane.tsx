// A pane of generated text to read.

import { type ReactElement, useMemo } from "react";
import { listingText } from "../../ir/listing.ts";
import { CodeEditor } from "../editor/CodeEditor.tsx";
import type { PaneName } from "../state/layout.ts";
import { useLinkedLines } from "../state/linked.ts";
import { showsStaleOutput, useStore } from "../state/store.ts";
import { Pane } from "./Pane.tsx";

const KINDS = {
  loopNest: { language: "loop-nest", name: "loop-nest.txt" },
  host: { language: "cpp", name: "host.c" },
} as const;

interface Props {
  readonly title: PaneName;
  readonly listing: keyof typeof KINDS;
}

export function ListingPane({ title, listing }: Props): ReactElement {
  const { language, name } = KINDS[listing];
  const lines = useStore((state) => state.generated?.[listing]);
  const links = useStore((state) => state.generated?.links[listing]);
  const linked = useLinkedLines(links);
  // The host code opens where it says what it does for a stage, past checks and bounds.
  const opening = lines?.findIndex(({ text, origin }) => origin?.func && text.includes("// "));
  const openingLine = Math.max(opening ?? 0, 0) + 1;
  const isStale = useStore(showsStaleOutput);
  const text = useMemo(() => listingText(lines ?? []), [lines]);
  return (
    <Pane
      title={title}
      isStale={isStale}
      file={{ name, text }}
      tools={listing === "host" && <span className="file">{name}</span>}
    >
      <CodeEditor
        linked={linked}
        document={{
          id: listing,
          label: `${title} text`,
          language,
          text,
          openingLine,
          isGenerated: true,
        }}
      />
    </Pane>
  );
}
