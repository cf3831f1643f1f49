// A document in an editor, with its diagnostics.

import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Located } from "../../driver/report.ts";
import { useStore } from "../state/store.ts";
import { type Document, DocumentEditor } from "./document-editor.ts";
import type { Linked } from "./linking.ts";
import { showDiagnostics } from "./markers.ts";

interface Props {
  readonly document: Document;
  /** The name by which diagnostics refer to the document. */
  readonly file?: string;
  /** May include those of other files. */
  readonly diagnostics?: readonly Located[];
  readonly linked?: Linked;
  /** Out of sight, it keeps its history and its position. */
  readonly isHidden?: boolean;
}

export function CodeEditor(props: Props): ReactElement {
  const { document, file, diagnostics, linked, isHidden } = props;
  const element = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<DocumentEditor>();
  const revealed = useStore((state) => state.revealed);

  useLayoutEffect(() => {
    const created = element.current ? new DocumentEditor(element.current) : undefined;
    setEditor(created);
    return () => created?.dispose();
  }, []);

  useLayoutEffect(() => editor?.show(document), [editor, document]);

  // Showing another text, or another document, takes the decorations away.
  useLayoutEffect(() => editor?.links.show(linked), [editor, document.id, document.text, linked]);

  useEffect(() => {
    const own = diagnostics?.filter((diagnostic) => diagnostic.file === file) ?? [];
    const fixes = editor?.model && showDiagnostics(editor.model, own);
    return () => fixes?.dispose();
  }, [editor, file, diagnostics]);

  useEffect(() => {
    if (editor && revealed && revealed.file === file) {
      editor.reveal(revealed.start);
      useStore.setState({ revealed: undefined });
    }
  }, [editor, file, revealed]);

  return <div className="code-editor" ref={element} hidden={isHidden} />;
}
