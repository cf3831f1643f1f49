// Builds the site. Every URL in it is relative, so it works from any folder of any static host.

import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { compress } from "./scripts/compress.ts";
import { licenses } from "./scripts/licenses.ts";

// Monaco writes style elements and attributes. The frame is public/workers.html, whose own policy
// lets our workers compile WebAssembly and generated JavaScript, which the page may not.
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "frame-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** For builds only, as the development server needs an inline script and a socket. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: (html) =>
    html.replace(
      "<title>",
      `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n    <title>`,
    ),
};

/** Writes sw.js, which keeps every file of the build. src/app/state/offline.ts registers it. */
const offline = VitePWA({
  injectRegister: false,
  manifest: false,
  workbox: {
    globPatterns: ["**/*"],
    globIgnores: ["**/*.{br,gz}"],
    maximumFileSizeToCacheInBytes: 8 * 2 ** 20,
    // The first visit must survive losing the network, with no reload.
    clientsClaim: true,
    inlineWorkboxRuntime: true,
    // Other pages of the host may lie below the site's folder, and are not ours to answer.
    navigateFallback: null,
    ignoreURLParametersMatching: [/./],
  },
});

const { collect, write } = licenses(
  ["core", "precaching", "routing", "strategies"].map((part) => `node_modules/workbox-${part}`),
);

export default defineConfig({
  base: "./",
  plugins: [react(), contentSecurityPolicy, offline, collect, write, compress],
  // web-tree-sitter holds an `eval` and imports of Node's modules, neither of which a browser reaches.
  worker: {
    format: "es",
    plugins: () => [collect],
    rolldownOptions: { checks: { eval: false }, external: ["module", "fs/promises"] },
  },
  optimizeDeps: { entries: ["index.html", "workers/*.ts"] },
  build: {
    outDir: "dist/site",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
  },
});
