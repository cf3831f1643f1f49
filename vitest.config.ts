import { existsSync, readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

// Dawn, in the `webgpu` package, runs on the software Vulkan driver that Debian's Chromium ships.
// The loader reads these when a process starts, so tests run in forks. Elsewhere Dawn finds a GPU.
const CHROMIUM_LIBRARIES = "/usr/lib/chromium";
const SWIFTSHADER = `${CHROMIUM_LIBRARIES}/vk_swiftshader_icd.json`;
const libraryPath = [CHROMIUM_LIBRARIES, process.env.LD_LIBRARY_PATH].filter(Boolean).join(":");

// Most test files share a process, which spares them loading and warming up the compiler. These
// cannot: they replace globals or modules, keep Dawn running, or import a hook that must run again.
const NEEDS_OWN_PROCESS = /\bvi\.|node-gpu\.ts|project-folder\.ts/;
const ISOLATED = readdirSync("src", { recursive: true, encoding: "utf8" })
  .map((path) => `src/${path}`)
  .filter((path) => /\.test\.tsx?$/.test(path))
  .filter((path) => NEEDS_OWN_PROCESS.test(readFileSync(path, "utf8")));

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: "common", exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: "isolated", include: ISOLATED } },
    ],
    pool: "forks",
    // The default keeps a core free, which on two cores is half of them.
    maxWorkers: "100%",
    env: {
      ...(existsSync(SWIFTSHADER) && {
        LD_LIBRARY_PATH: libraryPath,
        VK_ICD_FILENAMES: SWIFTSHADER,
      }),
      // Tests leave the user's cache of binaries alone.
      OFFLOAD_CACHE_DIR: "",
      // Vectorizing across work-items would be half of PoCL's time on the larger kernels.
      POCL_WORK_GROUP_METHOD: "loops",
    },
    testTimeout: 300_000,
    hookTimeout: 120_000,
    maxConcurrency: 2,
    allowOnly: false,
    // Hidden folders take part only when a path on the command line names them.
    exclude: [
      "**/node_modules/**",
      "dist/**",
      "e2e/**",
      ...(process.argv.some((argument) => argument.includes(".scratch")) ? [] : [".scratch/**"]),
    ],
  },
});
