// Finds and runs the programs that the project's scripts and tests need.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The full path of the first of these programs that is on the PATH. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Chromium without its windows, which the whole browser builds for each test even when headless. */
export const HEADLESS_SHELL = "chromium-headless-shell";

export function findChromium() {
  const names = [HEADLESS_SHELL, "chromium", "chromium-browser", "google-chrome"];
  return process.env.CHROMIUM ?? findProgram(...names);
}

export function findFirefox() {
  return process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
}

/** How Playwright starts Chromium: with WebGPU, and with no traffic of the browser's own. */
export function chromiumLaunchOptions() {
  return {
    executablePath: findChromium(),
    args: [
      "--enable-unsafe-webgpu",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--disable-sync",
      "--no-first-run",
    ],
  };
}

/** Runs a command in this terminal, and ends the script if it fails. */
export function runOrExit(command) {
  console.error(`\n$ ${command}`);
  const { status } = spawnSync(command, { shell: true, stdio: "inherit" });
  if (status !== 0) {
    process.exit(status ?? 1);
  }
}
