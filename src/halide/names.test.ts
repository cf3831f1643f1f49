import { expect, test } from "vitest";
import manual from "../../docs/language.md?raw";
import { ENUMERATIONS } from "./enums.ts";
import { apiNames } from "./names.ts";
import { TARGET_ENUMERATIONS } from "./target.ts";
import { UNSUPPORTED } from "./unsupported.ts";

function rowsUnder(heading) {
  const section = manual.split(`## ${heading}\n`)[1].split("\n## ")[0];
  return [...section.matchAll(/^\| (.*?) \| (.*`.*) \|$/gm)].map(([, first, second]) => ({
    owner: first.replaceAll("`", ""),
    names: [...second.matchAll(/`(\w+)`/g)].map(([, name]) => name),
  }));
}

/** The manual leaves out the members of enumerations, and what a Func shares with other classes. */
function isListed(qualified, all) {
  const [owner, name] = qualified.split("::");
  const isEnum = [...ENUMERATIONS, ...TARGET_ENUMERATIONS].some((one) => one.name === owner);
  const isConstant = (owner === "Target" || owner === "Type") && /^[A-Z]/.test(name);
  const isShared = owner === "Func" && (all.has(`Stage::${name}`) || all.has(`Pipeline::${name}`));
  return name === undefined || !(isEnum || isConstant || isShared);
}

test("the manual lists exactly the names of the API", () => {
  const all = new Set(apiNames());
  const documented = rowsUnder("The API by name").flatMap(({ owner, names }) =>
    names.map((name) => (owner === "Halide" ? name : `${owner}::${name}`)),
  );
  expect(documented.sort()).toEqual([...all].filter((name) => isListed(name, all)).sort());
});

test("what the manual calls refused is refused", () => {
  const names = rowsUnder("What is refused").flatMap((row) => row.names);
  expect(names.length).toBeGreaterThan(10);
  expect(names.filter((name) => !UNSUPPORTED.has(name) && !UNSUPPORTED.has(`.${name}`))).toEqual(
    [],
  );
});
