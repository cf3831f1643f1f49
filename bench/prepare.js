// Fills a folder with all that time.py needs: our project and Halide's own program for each
// benchmark. The folder can then move to a machine that has neither Node nor Halide.
// Usage: node bench/prepare.js FOLDER

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

const HALIDE_HEADERS = "/usr/include/halide14";
const HALIDE_TOOLS = "/usr/src/halide14";

const here = import.meta.dirname;
const folder = resolve(process.argv[2] ?? "dist/bench");
const names = Object.keys(JSON.parse(readFileSync(join(here, "cases.json"), "utf8")));
const sourceOf = (name) => join(here, "pipelines", `${name}.cpp`);

function run(command, args, cwd = folder) {
  execFileSync(command, args, { cwd, stdio: "inherit" });
}

function buildPeers() {
  if (!existsSync(HALIDE_HEADERS)) {
    console.error("The peer is missing. Install Debian's libhalide14-0-dev.");
    process.exit(1);
  }
  const scratch = join(folder, "scratch");
  const compile = (...args) =>
    run("g++", ["-std=c++17", `-I${HALIDE_HEADERS}`, `-I${HALIDE_TOOLS}`, ...args], scratch);
  const generators = names.flatMap((name) => ["-include", sourceOf(name)]);
  mkdirSync(scratch, { recursive: true });
  compile(...generators, join(HALIDE_TOOLS, "GenGen.cpp"), "-lHalide14", "-o", "generate");
  compile("-O1", "-DHALIDE_NO_PNG", "-DHALIDE_NO_JPEG", "-c", join(HALIDE_TOOLS, "RunGenMain.cpp"));
  for (const name of names) {
    const wanted = ["-e", "static_library,registration", "target=x86-64-linux-avx2-opencl"];
    run("./generate", ["-g", name, "-o", ".", ...wanted], scratch);
    const parts = [`${name}.registration.cpp`, "RunGenMain.o", `${name}.a`];
    compile("-s", ...parts, "-lpthread", "-ldl", "-o", join(folder, "halide", `${name}.opencl`));
  }
  rmSync(scratch, { recursive: true });
}

mkdirSync(join(folder, "halide"), { recursive: true });
if (!names.every((name) => existsSync(join(folder, "halide", `${name}.opencl`)))) {
  buildPeers();
}
for (const name of names) {
  const offload = join(here, "../dist/cli/offload.js");
  run("node", [offload, "compile", sourceOf(name), "--force", "-o", join("ours", name)]);
}
for (const file of ["cases.json", "time.py"]) {
  copyFileSync(join(here, file), join(folder, file));
}
