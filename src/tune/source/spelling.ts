// How each language spells the few things that a schedule needs besides method calls.

import type { Language } from "../../frontend/frontend.ts";
import type { SourceText } from "./text.ts";

/** These mark what we wrote, so that the next schedule can take its place. */
export const MARKS = {
  begin: "Automatic schedule.",
  end: "End of the automatic schedule.",
  line: "for the automatic schedule",
} as const;

export interface Spelling {
  readonly comment: string;
  readonly indent: string;
  /** The method `in`. */
  readonly wrap: string;
  /** A member of Halide's namespace, such as `TailStrategy`, `GuardWithIf`. */
  member(...path: string[]): string;
  statement(expression: string): string;
  /** A statement of several lines. */
  chain(lines: readonly string[]): string[];
  bind(type: string, name: string, value: string): string;
  declareLoops(type: string, names: readonly string[]): string;
  /** The Func of an ImageParam, or whatever has its method `in`. */
  imageFunc(image: string): string;
  /** Keeps the schedule's variables to itself, where the language can. */
  scoped(lines: readonly string[]): string[];
  declareList(name: string, isGlobal: boolean): string;
  append(list: string, func: string): string;
  /** The first offset at which Halide is known. */
  afterImport(text: SourceText): number;
}

function lineAfter(pattern: RegExp, text: SourceText): number {
  const match = pattern.exec(text.code);
  return match ? text.nextLine(match.index + match[0].length) : 0;
}

function cppSpelling({ code }: SourceText, indent: string): Spelling {
  const isOpen = /^using\s+namespace\s+Halide\s*;/m.test(code) || !code.includes("Halide");
  const member = (...path: string[]): string => (isOpen ? path : ["Halide", ...path]).join("::");
  return {
    comment: "//",
    indent,
    wrap: "in",
    member,
    statement: (expression) => `${expression};`,
    chain: (lines) =>
      lines.map(
        (line, index) => (index > 0 ? indent : "") + line + (index === lines.length - 1 ? ";" : ""),
      ),
    bind: (type, name, value) => `${member(type)} ${name} = ${value}`,
    declareLoops: (type, names) =>
      `${member(type)} ${names.map((name) => `${name}("${name}")`).join(", ")};`,
    imageFunc: (image) => image,
    scoped: (lines) => ["{", ...lines.map((line) => line && indent + line), "}"],
    declareList: (name, isGlobal) =>
      `${isGlobal ? "static std::vector<Halide::Func>" : `std::vector<${member("Func")}>`} ${name};  // ${MARKS.line}`,
    append: (list, func) => `${list}.push_back(${func});  // ${MARKS.line}`,
    afterImport: (text) => lineAfter(/#\s*include\s*["<].*Halide\.h[">]/, text),
  };
}

function pythonSpelling({ code }: SourceText, indent: string): Spelling {
  const imported = /\bimport\s+halide\b(?:\s+as\s+(\w+))?/.exec(code);
  const importsNames = !imported && /\bfrom\s+halide\s+import\b/.test(code);
  const module = imported ? (imported[1] ?? "halide") : importsNames ? "halide" : "hl";
  const member = (...path: string[]): string => [module, ...path].join(".");
  return {
    comment: "#",
    indent,
    wrap: "in_",
    member,
    statement: (expression) => expression,
    chain: (lines) =>
      lines.map(
        (line, index) => (index > 0 ? indent : "") + line + (index < lines.length - 1 ? " \\" : ""),
      ),
    bind: (_, name, value) => `${name} = ${value}`,
    declareLoops: (type, names) =>
      `${names.join(", ")} = ${names.map((name) => `${member(type)}("${name}")`).join(", ")}`,
    // Halide 14's ImageParam has no `in_` of its own.
    imageFunc: (image) => `${member("Func")}(${image})`,
    scoped: (lines) => (importsNames ? ["import halide", ...lines] : [...lines]),
    declareList: (name) => `${name} = []  # ${MARKS.line}`,
    append: (list, func) => `${list}.append(${func})  # ${MARKS.line}`,
    afterImport: (text) => lineAfter(/^(?:import halide\b|from __future__ .*)/m, text),
  };
}

export function spellingOf(language: Language, text: SourceText): Spelling {
  const indent = /[:{]\s*\n(\t| {2,4})\S/.exec(text.code)?.[1] ?? "    ";
  return language === "cpp" ? cppSpelling(text, indent) : pythonSpelling(text, indent);
}
