// Fills a folder with all that time.py needs: our projects and Halide's own programs for each
// benchmark. The folder can then move to a machine without Halide, which needs Node only to tune.
// Usage: node bench/prepare.js FOLDER

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

const HALIDE_HEADERS = "/usr/include/halide14";
const HALIDE_TOOLS = "/usr/src/halide14";
const HALIDE_FEATURES = { opencl: "opencl", cuda: "cuda-cuda_capability_80" };
const OUR_BUILDS = { opencl: [], cuda: ["--target", "cuda"], auto: ["--offload", "auto"] };

const here = import.meta.dirname;
const folder = resolve(process.argv[2] ?? "dist/bench");
const names = Object.keys(JSON.parse(readFileSync(join(here, "cases.json"), "utf8")));
const sourceOf = (name) => join(here, "pipelines", `${name}.cpp`);
const peers = names.flatMap((name) =>
  Object.entries(HALIDE_FEATURES).map(([target, features]) => ({
    name,
    features,
    program: join(folder, "halide", `${name}.${target}`),
  })),
);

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
  for (const { name, features, program } of peers) {
    const wanted = ["-e", "static_library,registration", `target=x86-64-linux-avx2-${features}`];
    run("./generate", ["-g", name, "-o", ".", ...wanted], scratch);
    const parts = [`${name}.registration.cpp`, "RunGenMain.o", `${name}.a`];
    compile("-s", ...parts, "-lpthread", "-ldl", "-o", program);
  }
  rmSync(scratch, { recursive: true });
}

mkdirSync(join(folder, "halide"), { recursive: true });
if (!peers.every(({ program }) => existsSync(program))) {
  buildPeers();
}
cpSync(join(here, "../dist/cli"), join(folder, "cli"), { recursive: true });
for (const file of ["cases.json", "copy_limit.c", "pipelines", "time.py"]) {
  cpSync(join(here, file), join(folder, file), { recursive: true });
}
for (const name of names) {
  for (const [build, flags] of Object.entries(OUR_BUILDS)) {
    const project = ["--force", "-o", join(build, name)];
    run("node", ["cli/offload.js", "compile", sourceOf(name), ...flags, ...project]);
  }
}
