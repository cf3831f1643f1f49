import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { command, DIST, offload, ROOT, succeeds } from "../driver/testing/commands.ts";
import { startServer } from "../driver/testing/server.ts";
import { adding, folderWith } from "./testing/folder.ts";

async function serve(...how) {
  const { url, stop } = await startServer(...how);
  onTestFinished(stop);
  return url;
}

test("serves the app on the loopback address, and no other file", async () => {
  const url = await serve();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(url)).text()).toContain("<title>Offload Explorer</title>");
  for (const path of ["package.json", "..%2fcli%2foffload.js", "..%2f..%2fpackage.json", "%"]) {
    expect((await fetch(url + path)).status, path).toBe(404);
  }
});

test("assets are sent compressed, and only they may be cached unasked", async () => {
  const url = await serve();
  const assets = join(DIST, "site/assets");
  const name = readdirSync(assets).find((file) => /^tree-sitter-cpp.*wasm$/.test(file));
  const original = readFileSync(join(assets, name));
  for (const encoding of ["gzip", "br"]) {
    const headers = { "Accept-Encoding": encoding };
    const response = await fetch(`${url}assets/${name}`, { headers });
    expect(response.headers.get("content-encoding")).toBe(encoding);
    expect(response.headers.get("cache-control")).toContain("immutable");
    expect(original.equals(Buffer.from(await response.arrayBuffer()))).toBe(true);
  }
  expect((await fetch(url)).headers.get("cache-control")).toBe("no-cache");
});

test("the licences cover workers, fonts and grammars too", () => {
  const [site, cli] = ["site", "cli"].map((part) =>
    readFileSync(join(ROOT, "dist", part, "licenses.md"), "utf8"),
  );
  for (const name of ["react", "jpeg-js", "@fontsource-variable/inter", "tree-sitter-cpp"]) {
    expect(site).toContain(`## ${name} `);
  }
  expect(site).toContain("SIL OPEN FONT LICENSE");
  expect(cli).toContain("## commander ");
  expect(cli).toContain("## tree-sitter-python ");
});

test("a port that is taken is refused by number", async () => {
  const { port } = new URL(await serve());
  const { status, stderr } = await offload(ROOT, "--port", port);
  expect(status).toBe(1);
  expect(stderr).toContain(`port ${port}: it is in use`);
});

test("installed from its package, outside the checkout, it serves and compiles", async () => {
  const folder = folderWith({
    "package.json": "{}",
    "a.cpp": adding(1),
    "a.py": "import halide as hl\nx = hl.Var()\nf = hl.Func()\nf[x] = x",
  });
  // Without its scripts, npm packs the build that the other tests are using, and leaves it alone.
  await succeeds(command(ROOT, "npm", "pack", "--ignore-scripts", "--pack-destination", folder));
  const archive = readdirSync(folder).find((name) => name.endsWith(".tgz"));
  await succeeds(command(folder, "npm", "install", "--offline", "--prefix", folder, archive));

  const installed = join(folder, "node_modules/.bin/offload");
  await succeeds(command(folder, installed, "compile", "a.cpp", "-o", "from-cpp"));
  await succeeds(command(folder, installed, "compile", "a.py", "-o", "from-python"));
  await succeeds(command(folder, "make", "-C", "from-cpp", "check"));

  const url = await serve(installed, []);
  const script = /src="([^"]+\.js)"/.exec(await (await fetch(url)).text())[1];
  expect((await fetch(new URL(script, url))).headers.get("content-type")).toMatch(/javascript/);
});
