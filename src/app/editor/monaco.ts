// Monaco with only the features and languages that the page uses, and with the page's two themes.

import { editor } from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker?worker";
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/clipboard/register";
import "monaco-editor/features/codeAction/register";
import "monaco-editor/features/codeEditor/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/contextmenu/register";
import "monaco-editor/features/diffEditor/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/gotoError/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/multicursor/register";
import "monaco-editor/features/readOnlyMessage/register";
import "monaco-editor/features/toggleTabFocusMode/register";
import "monaco-editor/features/wordHighlighter/register";
import "monaco-editor/features/wordOperations/register";
import "monaco-editor/languages/definitions/python/register";
import "monaco-editor/languages/definitions/wgsl/register";
import { registerAssistance } from "./assistance.ts";
import { registerLanguages } from "./languages.ts";
import { letTabLeave } from "./tab-key.ts";
import { DARK, LIGHT } from "./themes.ts";

export const EDITOR_OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace',
  fontSize: 12,
  lineHeight: 17,
  wordWrap: "on",
  // Monaco would also break inside 2.5f, and between a name and its bracket.
  wordWrapBreakAfterCharacters: " \t,;()",
  wordWrapBreakBeforeCharacters: "",
  wrappingIndent: "indent",
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 14,
  padding: { top: 6, bottom: 6 },
  folding: false,
  minimap: { enabled: false },
  guides: { indentation: false },
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, useShadows: false, alwaysConsumeMouseWheel: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlightOnlyWhenFocus: true,
  renderValidationDecorations: "on",
  fixedOverflowWidgets: true,
  renderFinalNewline: "on",
  tabFocusMode: true,
  // Text that arrives as keystrokes, as from a remote desktop, must arrive unchanged.
  autoIndent: "keep",
  autoClosingBrackets: "never",
  autoClosingQuotes: "never",
  autoSurround: "never",
  acceptSuggestionOnEnter: "off",
  acceptSuggestionOnCommitCharacter: false,
  wordBasedSuggestions: "off",
  smoothScrolling: true,
};

export function setUpMonaco(): void {
  self.MonacoEnvironment = { getWorker: () => new EditorWorker() };
  registerLanguages();
  editor.onDidCreateEditor(letTabLeave);
  registerAssistance();

  editor.defineTheme("light", LIGHT);
  editor.defineTheme("dark", DARK);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const followSystem = (): void => editor.setTheme(prefersDark.matches ? "dark" : "light");
  prefersDark.addEventListener("change", followSystem);
  followSystem();

  document.fonts.addEventListener("loadingdone", () => editor.remeasureFonts());
}
