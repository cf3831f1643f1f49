// Loads each language's front end once, when a worker first needs it.

import cppUrl from "tree-sitter-cpp/tree-sitter-cpp.wasm?url";
import pythonUrl from "tree-sitter-python/tree-sitter-python.wasm?url";
import runtimeUrl from "web-tree-sitter/web-tree-sitter.wasm?url";
import type { Frontend, Language, WasmLoader } from "../src/frontend/frontend.ts";
import { loadFrontend } from "../src/frontend/load.ts";

const URLS = {
  "web-tree-sitter": runtimeUrl,
  "tree-sitter-cpp": cppUrl,
  "tree-sitter-python": pythonUrl,
};

const download: WasmLoader = async (name) => {
  const response = await fetch(URLS[name]);
  if (!response.ok) {
    throw new Error(`${name}.wasm did not load (status ${response.status})`);
  }
  return new Uint8Array(await response.arrayBuffer());
};

const frontends: Partial<Record<Language, Promise<Frontend>>> = {};

export function frontendFor(language: Language): Promise<Frontend> {
  frontends[language] ??= loadFrontend(language, download);
  return frontends[language];
}
