// Finds the sentence for a word of an editor's text.

import type { EditorLanguage } from "../editor/languages.ts";
import { DIRECTIVES } from "./directives.ts";
import { explainKernelWord, HOST_WORDS, LOOP_NEST_WORDS, PTX_WORDS } from "./generated.ts";

/** Python spells its reserved words with an underscore after them, as in `in_`. */
export function explainDirective(name: string): string | undefined {
  return DIRECTIVES.get(name.replace(/_$/, ""));
}

/** `before` is the line up to the word, which tells a directive from a user's name like `tile`. */
export function explain(
  language: EditorLanguage,
  before: string,
  word: string,
): string | undefined {
  switch (language) {
    case "cpp":
    case "python":
      return /(\.|->)\s*$/.test(before) ? explainDirective(word) : HOST_WORDS.get(word);
    case "opencl":
      return explainKernelWord(word);
    case "ptx":
      return /\/\/|%$/.test(before) && !/^(tid|ctaid)$/.test(word)
        ? undefined
        : PTX_WORDS.get(word);
    case "loop-nest":
      return before.trim() === "" ? LOOP_NEST_WORDS.get(word) : undefined;
    default:
      return undefined;
  }
}
