// Colouring for the C-like texts, which differ only in their words, for PTX and for the loop nest.

import { languages } from "monaco-editor/editor";

export type EditorLanguage = "cpp" | "python" | "opencl" | "ptx" | "loop-nest" | "wgsl";

const C_KEYWORDS = `break case const continue default do else enum extern false for goto if inline
  restrict return sizeof static struct switch true typedef union volatile while NULL`;
const CPP_KEYWORDS = `${C_KEYWORDS} auto class constexpr namespace new nullptr operator override
  private protected public static_cast template this typename using virtual`;
const OPENCL_KEYWORDS = `${C_KEYWORDS} __attribute__ __constant __global __kernel __local __private
  constant global kernel local private`;

const TYPE =
  /(?:void|bool|half|float|double|unsigned|u?(?:char|short|int|long))\d*\b|\w+_t\b|cl_\w+/;
const NUMBER = /(?:0[xX][\da-fA-F]+|\d+\.?\d*(?:[eE][-+]?\d+)?)\w*/;

function cLike(keywords: string): languages.IMonarchLanguage {
  const keyword = new RegExp(`(?:${keywords.split(/\s+/).join("|")})\\b`);
  return {
    tokenizer: {
      root: [
        [/\/\/.*/, "comment"],
        [/\/\*/, "comment", "@comment"],
        [/^(\s*#\s*include\s*)(<[^>]*>)/, ["keyword", "string"]],
        [/^\s*#\s*\w+/, "keyword"],
        [/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'/, "string"],
        [NUMBER, "number"],
        [keyword, "keyword"],
        [TYPE, "type"],
        [/[A-Z][a-z]\w*/, "type"],
        [/[a-z_]\w*(?=\()/, "function"],
        [/\w+/, "identifier"],
      ],
      comment: [
        [/.*?\*\//, "comment", "@pop"],
        [/.+/, "comment"],
      ],
    },
  };
}

const LOOP_NEST: languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/#.*/, "comment"],
      [/(?:gpu_\w+|parallel|vectorized|unrolled)\b/, "function"],
      [/(?:produce|store|for|if|else|let|check|allocate|free|launch|barrier|atomic)\b/, "keyword"],
      [/in \w+(?: and \w+)? memory|in the host's stack/, "type"],
      [NUMBER, "number"],
      [/\w+/, "identifier"],
    ],
  },
};

const PTX: languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/\/\/.*/, "comment"],
      [/\.(?:pred|[bsuf]\d+|v\d)\b/, "type"],
      [/\.\w+/, "keyword"],
      [/%(?:tid|ctaid)\.[xyz]|\$[\w$]+/, "function"],
      [/%[\w$]+/, "identifier"],
      [/0[fd][\dA-F]+|\d+/, "number"],
      [/[a-z]+(?=\.)|(?:bra|call|ret|trap)\b/, "keyword"],
      [/\w+/, "identifier"],
    ],
  },
};

function register(id: EditorLanguage, grammar: languages.IMonarchLanguage): void {
  languages.register({ id });
  languages.setMonarchTokensProvider(id, grammar);
  languages.setLanguageConfiguration(id, {
    comments: { lineComment: "//", blockComment: ["/*", "*/"] },
    brackets: [
      ["{", "}"],
      ["[", "]"],
      ["(", ")"],
    ],
    colorizedBracketPairs: [],
  });
}

export function registerLanguages(): void {
  register("cpp", cLike(CPP_KEYWORDS));
  register("opencl", cLike(OPENCL_KEYWORDS));
  register("ptx", PTX);
  register("loop-nest", LOOP_NEST);
}
