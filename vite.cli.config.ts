// Builds the command line as one file with no dependencies, beside the parser's WebAssembly.

import { chmodSync, copyFileSync, mkdirSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { basename, join } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { licenses } from "./scripts/licenses.ts";

const DIST = process.env.OFFLOAD_DIST ?? "dist";
const FOLDER = `${DIST}/cli`;
const STAGING = `${DIST}/.cli-${process.pid}`;

const WASM_FILES = [
  "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  "node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm",
  "node_modules/tree-sitter-python/tree-sitter-python.wasm",
];

/** Moves whole files into place, so that a command started during a build still works. */
const publish: Plugin = {
  name: "publish",
  writeBundle() {
    for (const file of WASM_FILES) {
      copyFileSync(file, join(STAGING, basename(file)));
    }
    chmodSync(join(STAGING, "offload.js"), 0o755);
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
    target: "node20.19",
    outDir: STAGING,
    // web-tree-sitter holds an `eval` for grammars with inline JavaScript, which ours have not.
    rolldownOptions: { output: { codeSplitting: false }, checks: { eval: false } },
  },
});
