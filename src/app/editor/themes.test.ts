// axe sees only the tokens and tints that happen to meet on the screen, so this tries every pair.

import { readFileSync } from "node:fs";
import { blend, parse, wcagContrast } from "culori";
import { describe, expect, test } from "vitest";
import { DARK, LIGHT } from "./themes.ts";

const WCAG_AA_CONTRAST = 4.5;

function styleSheet(name) {
  return readFileSync(new URL(`../styles/${name}`, import.meta.url), "utf8");
}

const [lightTokens, darkTokens] = styleSheet("tokens.css").split("prefers-color-scheme: dark");
const [, litPercent] = /\.lit-strong \{.*?(\d+)%/s.exec(styleSheet("links.css"));

function litTints(tokens) {
  const stageColours = tokens.matchAll(/--(?:stage-\d|muted): (#\w+)/g);
  return Array.from(stageColours, ([, colour]) => ({ ...parse(colour), alpha: litPercent / 100 }));
}

describe.each([
  ["light", LIGHT, lightTokens],
  ["dark", DARK, darkTokens],
])("the %s theme", (_name, { colors, rules }, tokens) => {
  function faintTokens(...tints) {
    const lines = [colors["editor.background"], colors["editor.lineHighlightBackground"]];
    const backgrounds = lines.map((line) => blend([line, ...tints]));
    return rules.filter(({ foreground }) =>
      backgrounds.some((background) => wcagContrast(foreground, background) < WCAG_AA_CONTRAST),
    );
  }

  test.each(["inserted", "removed"])("is readable in %s text", (change) => {
    const line = colors[`diffEditor.${change}LineBackground`];
    const text = colors[`diffEditor.${change}TextBackground`];
    expect(faintTokens(line, text)).toEqual([]);
  });

  test("is readable where any stage lights it", () => {
    const tints = litTints(tokens);
    expect(tints).not.toEqual([]);
    expect(tints.flatMap((tint) => faintTokens(tint))).toEqual([]);
  });
});
