// Numbers, strings and f-strings.

import { childIn, type SyntaxNode } from "../../tree.ts";
import { converted, formatWith } from "../runtime/format.ts";
import { joinTexts } from "../runtime/text.ts";
import { compileExpression } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { type Evaluate, field, hasToken, partsOf, type Source } from "./source.ts";

type Piece = (scope: Scope) => string;

const ESCAPE = /\\(?:x(\p{AHex}{2})|u(\p{AHex}{4})|U(000\p{AHex}{5})|([0-7]{1,3})|(.))/gsu;
const SIMPLE_ESCAPES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "\n": "",
    "\\": "\\",
    "'": "'",
    '"': '"',
    a: "\x07",
    b: "\b",
    f: "\f",
    n: "\n",
    r: "\r",
    t: "\t",
    v: "\v",
  }),
);

function decodeEscapes(text: string): string {
  return text.replace(
    ESCAPE,
    (whole, byte?: string, short?: string, long?: string, octal?: string, letter?: string) => {
      if (letter !== undefined) {
        return SIMPLE_ESCAPES.get(letter) ?? whole;
      }
      return String.fromCodePoint(
        Number.parseInt(byte ?? short ?? long ?? octal ?? "", octal === undefined ? 16 : 8),
      );
    },
  );
}

export function compileNumber(node: SyntaxNode, source: Source): Evaluate {
  const text = source.textOf(node).replaceAll("_", "");
  if (/[jl]$/i.test(text)) {
    return source.refusal(node, `The number ${text}`);
  }
  const value = node.type === "integer" ? BigInt(text) : Number(text);
  return () => value;
}

/** The text after the colon, in which further fields may stand. */
function compileSpecification(node: SyntaxNode, source: Source): Piece[] {
  const pieces: Piece[] = [];
  let position = node.start + 1;
  const addText = (end: number): void => {
    const text = source.text.slice(position, end);
    pieces.push(() => text);
  };
  for (const nested of partsOf(node)) {
    addText(nested.start);
    pieces.push(compileField(nested, source));
    position = nested.end;
  }
  addText(node.end);
  return pieces;
}

function compileField(node: SyntaxNode, source: Source): Piece {
  const site = source.site(node);
  const value = compileExpression(field(node, "expression"), source);
  const [bang, colon] = [childIn(node, "type_conversion"), childIn(node, "format_specifier")];
  const specification = colon === undefined ? [] : compileSpecification(colon, source);
  // `{x=}` shows its own text first.
  const isEchoed = hasToken(node, "=");
  const echo = isEchoed
    ? source.text.slice(node.start + 1, (bang ?? colon)?.start ?? node.end - 1)
    : "";
  const implied = isEchoed && colon === undefined ? "r" : undefined;
  const conversion = bang === undefined ? implied : source.textOf(bang).slice(1);
  return (scope) => {
    const shown = converted(value(scope), conversion, site);
    return echo + formatWith(shown, specification.map((piece) => piece(scope)).join(""), site);
  };
}

function compilePieces(node: SyntaxNode, source: Source): Piece[] {
  const prefix = /^\w*/.exec(source.textOf(node))?.[0].toLowerCase() ?? "";
  if (prefix.includes("b")) {
    return [source.refusal(node, "A bytes literal")];
  }
  return node.children.flatMap((child): Piece[] => {
    if (child.type === "interpolation") {
      return [compileField(child, source)];
    }
    // The parser may take the backslashes that end a raw string for part of its closing quote.
    const raw = source.textOf(child).replaceAll("\r\n", "\n");
    const content = child.type === "string_end" ? raw.replace(/['"]+$/, "") : raw;
    const unbraced = prefix.includes("f") ? content.replace(/([{}])\1/g, "$1") : content;
    const text = prefix.includes("r") ? unbraced : decodeEscapes(unbraced);
    return child.type === "string_start" ? [] : [() => text];
  });
}

export function compileString(node: SyntaxNode, source: Source): Evaluate {
  const site = source.site(node);
  const strings = node.type === "string" ? [node] : partsOf(node);
  const pieces = strings.flatMap((string) => compilePieces(string, source));
  return (scope) => joinTexts(pieces, "", site, (piece) => piece(scope));
}
