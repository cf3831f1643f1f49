// Guesses the language of a pasted text. It loads no parser, so the page's main thread can call it.

import type { Language } from "./frontend.ts";

const CPP_LINE = /^\s*(?:#\s*(?:include|define|pragma)\b|\/\/|\/\*)|[;{]\s*(?:\/\/.*)?$/;
const PYTHON_LINE =
  /^\s*(?:import \w|from [\w.]+ import\b|@\w|# |(?:def|class|for|if|while|with) .*:\s*$)|\bhl\./;

/** The language that more lines look like. A tie goes to C++. */
export function detectLanguage(text: string): Language {
  // Long lines are cut, which keeps the time linear whatever the text is.
  const lines = text.split("\n").map((line) => line.trim().slice(0, 200));
  const count = (pattern: RegExp): number => lines.filter((line) => pattern.test(line)).length;
  return count(PYTHON_LINE) > count(CPP_LINE) ? "python" : "cpp";
}
