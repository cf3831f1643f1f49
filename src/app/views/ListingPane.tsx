// A pane of generated text to read.

import { type ReactElement, useMemo } from "react";
import { listingText } from "../../ir/listing.ts";
import { CodeEditor } from "../editor/CodeEditor.tsx";
import type { EditorLanguage } from "../editor/languages.ts";
import { showsStaleOutput, useStore } from "../state/store.ts";
import { Pane } from "./Pane.tsx";

interface Props {
  readonly title: string;
  readonly listing: "loopNest" | "host";
  readonly language: EditorLanguage;
  /** Its name in the download. */
  readonly file?: string;
}

export function ListingPane({ title, listing, language, file }: Props): ReactElement {
  const lines = useStore((state) => state.generated?.[listing]);
  const isStale = useStore(showsStaleOutput);
  const text = useMemo(() => listingText(lines ?? []), [lines]);
  return (
    <Pane title={title} isStale={isStale} tools={file && <span className="file">{file}</span>}>
      <CodeEditor
        document={{ id: listing, label: `${title} text`, language, text, isGenerated: true }}
      />
    </Pane>
  );
}
