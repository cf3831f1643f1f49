// The editors' colours. The backgrounds are `--surface` of the style sheet.

import type { editor } from "monaco-editor/editor";

type Palette = Readonly<
  Record<
    "background" | "text" | "line" | "comment" | "keyword" | "type" | "function" | "literal",
    string
  >
>;

function theme(base: editor.BuiltinTheme, palette: Palette): editor.IStandaloneThemeData {
  const { background, text, line, literal, ...tokens } = palette;
  return {
    base,
    inherit: false,
    rules: Object.entries({ "": text, ...tokens, number: literal, string: literal }).map(
      ([token, foreground]) => ({ token, foreground }),
    ),
    colors: {
      "editor.background": background,
      "editor.foreground": text,
      "editor.lineHighlightBackground": line,
      "editorLineNumber.foreground": tokens.comment,
      "editorLineNumber.activeForeground": text,
      "diffEditor.insertedLineBackground": "#2ea0431f",
      "diffEditor.insertedTextBackground": "#2ea0432b",
      "diffEditor.removedLineBackground": "#e5484d1f",
      "diffEditor.removedTextBackground": "#e5484d2b",
      "diffEditor.unchangedRegionBackground": line,
      "diffEditor.unchangedRegionForeground": tokens.comment,
      "diffEditor.unchangedRegionShadow": "#00000000",
      "editorWidget.background": background,
      "editorWidget.border": `${tokens.comment}55`,
      "editorHoverWidget.border": `${tokens.comment}55`,
      "editorSuggestWidget.selectedBackground": `${tokens.function}26`,
      "editorSuggestWidget.selectedForeground": text,
      "editorSuggestWidget.selectedIconForeground": text,
      "editorSuggestWidget.highlightForeground": tokens.function,
      "editorSuggestWidget.focusHighlightForeground": tokens.function,
      "editor.wordHighlightTextBackground": `${tokens.comment}22`,
      "editor.hoverHighlightBackground": "#00000000",
      "editorOverviewRuler.wordHighlightTextForeground": "#00000000",
      "editorOverviewRuler.rangeHighlightForeground": `${tokens.function}88`,
      "textCodeBlock.background": line,
      "scrollbarSlider.background": `${tokens.comment}33`,
    },
  };
}

export const LIGHT = theme("vs", {
  background: "#ffffff",
  text: "#1f2430",
  line: "#f5f6fa",
  comment: "#525969",
  keyword: "#7d35b3",
  type: "#08616c",
  function: "#2f4ac4",
  literal: "#8c4500",
});

export const DARK = theme("vs-dark", {
  background: "#171a22",
  text: "#dce0ea",
  line: "#1f232e",
  comment: "#a7aec0",
  keyword: "#cf9ff5",
  type: "#62c9d0",
  function: "#97afff",
  literal: "#eeb06e",
});
