// Turns a source file and its headers into one list of preprocessed tokens, each with its place in
// the text as the user wrote it.

import { nth } from "../../../ir/assert.ts";
import { refuse } from "../../../ir/diagnostic.ts";
import type { SourceFile, Span } from "../../../ir/source.ts";
import { refuseIfMiscopied } from "../../../preprocessor/clean.ts";
import { replacePositions } from "../../../preprocessor/positions.ts";
import { preprocess } from "../../../preprocessor/preprocess.ts";
import type { SourceText, Token } from "../../../preprocessor/tokens.ts";
import type { Environment } from "../../frontend.ts";
import { isBuiltInHeader, PREDEFINED, writtenHeader } from "./headers.ts";

/** `files` holds the main file, and gains each header that is read. */
export function readTokens(files: SourceFile[], environment: Environment): Token[] {
  function sourceText(file: number): SourceText {
    return { text: nth(files, file).text, file };
  }

  function findHeader(path: string, span: Span): SourceFile | undefined {
    const written = writtenHeader(path);
    // Halide's own headers may lie beside the source, but only ours can be evaluated.
    return written?.name.startsWith("halide_")
      ? written
      : (environment.readHeader(path, nth(files, span.file)) ?? written);
  }

  function include(name: string, span: Span): SourceText | undefined {
    const path = pathIn(name, span);
    const header = isBuiltInHeader(path) ? undefined : findHeader(path, span);
    if (header !== undefined) {
      const known = files.findIndex((file) => file.name === header.name);
      return sourceText(known < 0 ? files.push(header) - 1 : known);
    }
    // What a program uses of a system header that we lack is refused where it is used.
    return isBuiltInHeader(path) || name.startsWith("<")
      ? undefined
      : refuse("missing-header", span, `The header ${name} is not among this program's files.`);
  }

  function hasInclude(name: string, span: Span): boolean {
    const path = pathIn(name, span);
    return isBuiltInHeader(path) || findHeader(path, span) !== undefined;
  }

  const tokens = preprocess(sourceText(0), { predefined: PREDEFINED, include, hasInclude });
  return replacePositions(tokens, new Map(files.entries()));
}

function pathIn(name: string, span: Span): string {
  const path = /^(?:<(.+)>|"(.+)")$/.exec(name)?.slice(1).join("");
  if (path !== undefined) {
    return path;
  }
  refuseIfMiscopied(name, { ...span, start: Math.max(span.start, span.end - name.length) });
  return refuse("syntax", span, 'A header\'s name stands in "quotes" or <angle brackets>.');
}
