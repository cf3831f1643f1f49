// The workspace's files: the main source, then its headers.

import type { Located } from "../../driver/report.ts";
import { MAIN_FILE_NAMES, type Workspace } from "../../driver/workspace.ts";
import { detectLanguage } from "../../frontend/detect.ts";
import type { SourceFile } from "../../ir/source.ts";
import { pasteSource } from "./paste.ts";
import { edit } from "./session.ts";
import { useStore } from "./store.ts";

export function filesOf({ language, source, headers = [] }: Workspace): readonly SourceFile[] {
  return [{ name: MAIN_FILE_NAMES[language], text: source }, ...headers];
}

/** How most of a text came at once: by a paste, or by undo or redo. */
export type Arrival = "pasted" | "restored";

export function editFile(name: string, text: string, arrival?: Arrival): void {
  const { language, headers = [] } = useStore.getState().workspace;
  if (name !== MAIN_FILE_NAMES[language]) {
    edit({ headers: headers.map((header) => (header.name === name ? { name, text } : header)) });
  } else if (arrival === "pasted") {
    pasteSource(text);
  } else if (arrival === "restored") {
    edit({ source: text, language: detectLanguage(text) });
  } else {
    edit({ source: text });
  }
}

export function openFile(name: string): void {
  useStore.setState({ openFile: name });
}

export function addHeader(name: string): void {
  const { workspace } = useStore.getState();
  if (!filesOf(workspace).some((file) => file.name === name)) {
    edit({ headers: [...(workspace.headers ?? []), { name, text: "" }] });
  }
  openFile(name);
}

export function removeHeader(name: string): void {
  const { headers } = useStore.getState().workspace;
  edit({ headers: headers?.filter((header) => header.name !== name) });
}

export function applyFix({ fix, fixFile }: Located): void {
  const { workspace, isCompiling } = useStore.getState();
  const file = filesOf(workspace).find(({ name }) => name === fixFile);
  // While compiling, the fix's offsets belong to an earlier text.
  if (fix && file && !isCompiling) {
    const { span, replacement } = fix;
    editFile(file.name, file.text.slice(0, span.start) + replacement + file.text.slice(span.end));
  }
}
