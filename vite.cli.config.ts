// Builds the command line as one bundle with no dependencies, beside its bytecode, its launcher and
// the parser's WebAssembly.

import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  writeFileSync,
} from "node:fs";
import { basename, join, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { build, defineConfig, type Plugin } from "vite";
import { licenses } from "./scripts/licenses.ts";
import { BUNDLE_FILE, BYTECODE_FILE, loadBundle } from "./src/cli/bundle.ts";

const DIST = process.env.OFFLOAD_DIST ?? "dist";
const FOLDER = `${DIST}/cli`;
const STAGING = `${DIST}/.cli-${process.pid}`;

const WASM_FILES = [
  "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  "node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm",
  "node_modules/tree-sitter-python/tree-sitter-python.wasm",
];

const TARGET = "node20.19";

/** V8 compiles a function when it is first called, unless it is told otherwise. */
function saveBytecode(folder: string): void {
  setFlagsFromString("--no-lazy");
  const { script } = loadBundle(folder);
  setFlagsFromString("--lazy");
  writeFileSync(join(folder, BYTECODE_FILE), script.createCachedData());
}

async function buildLauncher(outDir: string): Promise<void> {
  const rolldownOptions = { output: { entryFileNames: "offload.js" } };
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    build: { ssr: "src/cli/start.ts", target: TARGET, outDir, emptyOutDir: false, rolldownOptions },
  });
  chmodSync(join(outDir, "offload.js"), 0o755);
}

/** Moves whole files into place, so that a command started during a build still works. */
const publish: Plugin = {
  name: "publish",
  async writeBundle({ dir = STAGING }) {
    saveBytecode(dir);
    await buildLauncher(dir);
    for (const file of WASM_FILES) {
      copyFileSync(file, join(dir, basename(file)));
    }
    // A build that was given its own folder stays there.
    if (dir !== resolve(STAGING)) {
      return;
    }
    mkdirSync(FOLDER, { recursive: true });
    for (const name of readdirSync(STAGING)) {
      renameSync(join(STAGING, name), join(FOLDER, name));
    }
    rmdirSync(STAGING);
  },
};

const { collect, write } = licenses(WASM_FILES);

export default defineConfig({
  plugins: [collect, write, publish],
  publicDir: false,
  logLevel: "warn",
  ssr: { noExternal: true },
  build: {
    ssr: "src/cli/offload.ts",
    target: TARGET,
    outDir: STAGING,
    rolldownOptions: {
      output: {
        format: "cjs",
        entryFileNames: BUNDLE_FILE,
        codeSplitting: false,
        dynamicImportInCjs: false,
      },
      // web-tree-sitter holds an `eval` for grammars with inline JavaScript, which ours have not.
      checks: { eval: false },
    },
  },
});
