// Bundles a TypeScript tool for Node 20, which cannot run it as it is. The bundle must be started
// from the repository's root.

import { basename, join, relative } from "node:path";
import { build } from "vite";

const ROOT = join(import.meta.dirname, "..");

/** Modules go on finding their data beside their source. */
const keepLocations = {
  name: "keep-locations",
  transform(code, id) {
    const path = JSON.stringify(relative(ROOT, id));
    const url = `process.getBuiltinModule("node:url").pathToFileURL(${path}).href`;
    return id.includes("node_modules") ? undefined : code.replaceAll("import.meta.url", url);
  },
};

/** Gives the path of the bundle. */
export async function bundle(entry, folder) {
  await build({
    root: ROOT,
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    plugins: [keepLocations],
    ssr: { noExternal: true, external: ["webgpu"] },
    build: {
      ssr: entry,
      outDir: folder,
      emptyOutDir: false,
      rolldownOptions: { output: { codeSplitting: false }, checks: { eval: false } },
    },
  });
  return join(ROOT, folder, `${basename(entry, ".ts")}.js`);
}
