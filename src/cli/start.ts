#!/usr/bin/env node
// Starts the bundled command line with the bytecode that the build saved. Compiling its JavaScript
// afresh would take longer than compiling most pipelines. V8 ignores another version's bytecode.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { BYTECODE_FILE, loadBundle } from "./bundle.ts";

const folder = import.meta.dirname;
const { script, path } = loadBundle(folder, readFileSync(`${folder}/${BYTECODE_FILE}`));
script.runInThisContext()(createRequire(path), path);
