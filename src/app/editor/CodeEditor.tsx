// A document in an editor, with its diagnostics.

import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Located } from "../../driver/report.ts";
import { useStore } from "../state/store.ts";
import type { Document, DocumentEditor } from "./document-editor.ts";
import type { Linked } from "./linking.ts";
import { type Editors, useEditors } from "./loading.ts";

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

/** More would only delay the editor. */
const PLAIN_CHARACTERS = 20_000;

/** Stands where the editor's text will. */
function PlainText({ document, isHidden }: Props): ReactElement {
  const { text, isGenerated, openingLine = 1 } = document;
  const shown = text
    .split("\n")
    .slice(isGenerated ? openingLine - 1 : 0)
    .join("\n");
  return (
    <pre className="code-editor" aria-busy hidden={isHidden}>
      {shown.slice(0, PLAIN_CHARACTERS)}
    </pre>
  );
}

function LiveText(props: Props & { readonly editors: Editors }): ReactElement {
  const { editors, document, file, diagnostics, linked, isHidden } = props;
  const element = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<DocumentEditor>();
  const revealed = useStore((state) => state.revealed);

  useLayoutEffect(() => {
    const created = element.current ? new editors.DocumentEditor(element.current) : undefined;
    setEditor(created);
    return () => created?.dispose();
  }, [editors]);

  useLayoutEffect(() => editor?.show(document), [editor, document]);

  // Showing another text, or another document, takes the decorations away.
  useLayoutEffect(() => editor?.links.show(linked), [editor, document.id, document.text, linked]);

  useEffect(() => {
    const own = diagnostics?.filter((diagnostic) => diagnostic.file === file) ?? [];
    const fixes = editor?.model && editors.showDiagnostics(editor.model, own);
    return () => fixes?.dispose();
  }, [editors, editor, file, diagnostics]);

  useEffect(() => {
    if (editor && revealed && revealed.file === file) {
      editor.reveal(revealed.start);
      useStore.setState({ revealed: undefined });
    }
  }, [editor, file, revealed]);

  return <div className="code-editor" ref={element} hidden={isHidden} />;
}

export function CodeEditor(props: Props): ReactElement {
  const editors = useEditors();
  return editors ? <LiveText {...props} editors={editors} /> : <PlainText {...props} />;
}
