// Loads a language's front end, and its parser, only when it is asked for.

import type { Frontend, Language, WasmLoader } from "./frontend.ts";

export async function loadFrontend(language: Language, loadWasm: WasmLoader): Promise<Frontend> {
  if (language === "python") {
    const { loadPythonFrontend } = await import("./python/frontend.ts");
    return loadPythonFrontend(loadWasm);
  }
  const { loadCppFrontend } = await import("./cpp/frontend.ts");
  return loadCppFrontend(loadWasm);
}
