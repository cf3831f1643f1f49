// The user's files, the choices that apply to them, and what the program has to say.

import { Plus, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Language } from "../../frontend/frontend.ts";
import { nth } from "../../ir/assert.ts";
import { CodeEditor } from "../editor/CodeEditor.tsx";
import type { Document } from "../editor/document-editor.ts";
import { addHeader, editFile, filesOf, openFile, removeHeader } from "../state/files.ts";
import { useLinkedSource } from "../state/linked.ts";
import { edit } from "../state/session.ts";
import { useStore } from "../state/store.ts";
import { Choices } from "./Choices.tsx";
import { Messages } from "./Messages.tsx";
import { IconButton, Pane, Tabs } from "./Pane.tsx";

function AddHeader(): ReactElement {
  const [isNaming, setNaming] = useState(false);
  if (!isNaming) {
    return <IconButton icon={Plus} label="Add a header" onClick={() => setNaming(true)} />;
  }
  return (
    <input
      ref={(input) => input?.focus()}
      aria-label="Name of the header"
      placeholder="helpers.h"
      size={12}
      onBlur={() => setNaming(false)}
      onKeyDown={({ key, currentTarget }) => {
        const name = currentTarget.value.trim();
        if (key === "Enter" && name) {
          addHeader(name);
        }
        setNaming(key !== "Enter" && key !== "Escape");
      }}
    />
  );
}

function LanguageSelect({ language }: { readonly language: Language }): ReactElement {
  return (
    <select
      aria-label="Language"
      value={language}
      onChange={(event) => edit({ language: event.target.value as Language })}
    >
      <option value="cpp">C++</option>
      <option value="python">Python</option>
    </select>
  );
}

export function SourcePane(): ReactElement {
  const workspace = useStore((state) => state.workspace);
  const wanted = useStore((state) => state.openFile);
  const diagnostics = useStore((state) => state.report?.diagnostics);
  const opening = useStore((state) => state.openings);
  const files = filesOf(workspace);
  const { name, text } = files.find((file) => file.name === wanted) ?? nth(files, 0);
  const linked = useLinkedSource(name);
  const isMain = name === nth(files, 0).name;

  const document: Document = {
    id: isMain ? "main" : `header ${name}`,
    label: "Halide source",
    language: workspace.language,
    text,
    // A lesson's schedule comes last, and is what the student must see.
    openingLine: workspace.lesson && text.split("\n").length,
    opening,
    onEdit: (edited, arrival) => editFile(name, edited, arrival),
  };
  const remove = (): void => {
    if (text.trim() === "" || confirm(`Delete ${name} and its text?`)) {
      removeHeader(name);
    }
  };
  const tools = (
    <>
      <Tabs
        label="Files"
        names={files.map((file) => file.name)}
        selected={name}
        onSelect={openFile}
      />
      {workspace.language === "cpp" && <AddHeader />}
      {!isMain && <IconButton icon={Trash2} label="Delete this header" onClick={remove} />}
      <span className="spacer wide" />
      <LanguageSelect language={workspace.language} />
    </>
  );
  return (
    <Pane title="Pipeline" file={{ name, text }} tools={tools}>
      <Choices />
      <CodeEditor document={document} file={name} diagnostics={diagnostics} linked={linked} />
      <Messages />
    </Pane>
  );
}
