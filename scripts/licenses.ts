// Writes licenses.md, with the licence and notices of every package that a build ships. Vite's own
// option sees the main bundle's modules alone, and so misses workers, fonts and WebAssembly.

import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Plugin } from "vite";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|thirdpartynotices)/i;

function section(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`## ${name} ${version} (${license})`, ...texts].join("\n\n");
}

interface LicensePlugins {
  /** For every build, the workers' included. */
  readonly collect: Plugin;
  /** For the main build, which ends last, after `collect`. */
  readonly write: Plugin;
}

/** `copied` are files that are shipped without passing through the bundler. */
export function licenses(copied: readonly string[] = []): LicensePlugins {
  const paths = new Set(copied);
  const collect: Plugin = {
    name: "collect-licenses",
    generateBundle(_options, bundle) {
      for (const file of Object.values(bundle)) {
        for (const path of file.type === "chunk" ? file.moduleIds : file.originalFileNames) {
          paths.add(path);
        }
      }
    },
  };
  const write: Plugin = {
    name: "write-licenses",
    generateBundle() {
      const folders = [...paths]
        .filter((path) => !path.startsWith("\0"))
        .flatMap((path) => path.replaceAll("\\", "/").match(PACKAGE_FOLDER)?.[0] ?? [])
        .map((folder) => resolve(folder));
      const sections = [...new Set(folders)].map(section).sort();
      const source = `${["# Licences of the bundled packages", ...sections].join("\n\n")}\n`;
      this.emitFile({ type: "asset", fileName: "licenses.md", source });
    },
  };
  return { collect, write };
}
