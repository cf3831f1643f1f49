// Loads a language's front end, and its parser, only when it is asked for.

import type { Frontend, Language, WasmLoader } from "./frontend.ts";

export async function loadFrontend(language: Language, loadWasm: WasmLoader): Promise<Frontend> {
  if (language !== "cpp") {
    throw new Error(`there is no front end for ${language}`);
  }
  const { loadCppFrontend } = await import("./cpp/frontend.ts");
  return loadCppFrontend(loadWasm);
}
