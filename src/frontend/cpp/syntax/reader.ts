// Leads from the nodes of tree-sitter's tree back to the program's own tokens.

import { nth } from "../../../ir/assert.ts";
import { refuse } from "../../../ir/diagnostic.ts";
import type { Span } from "../../../ir/source.ts";
import { joinSpans, type Token } from "../../../preprocessor/tokens.ts";
import { childIn, namedChildren, type SyntaxNode } from "../../tree.ts";
import type { Disguise } from "./disguise.ts";

export class Reader {
  readonly #source: Disguise;

  /** The source has at least one token. */
  constructor(source: Disguise) {
    this.#source = source;
  }

  /** The last token that starts at or before an offset of the parsed text, or else the first. */
  tokenAt(offset: number): Token {
    return nth(this.#source.tokens, this.#indexAt(offset));
  }

  first(node: SyntaxNode): Token {
    return this.tokenAt(node.start);
  }

  tokens(node: SyntaxNode): Token[] {
    return this.#source.tokens.slice(this.#indexAt(node.start), this.#indexAt(node.end - 1) + 1);
  }

  /** The node's tokens, with no space between them. */
  text(node: SyntaxNode): string {
    return this.tokens(node).reduce((text, token) => text + token.text, "");
  }

  /** Each name in the node, once. */
  names(node: SyntaxNode): string[] {
    const names = this.tokens(node).filter((token) => token.kind === "name");
    return [...new Set(names.map((token) => token.text))];
  }

  span(node: SyntaxNode): Span {
    return joinSpans(this.first(node).span, this.tokenAt(node.end - 1).span);
  }

  /** A child that every form that we support has. */
  child(node: SyntaxNode, field: string): SyntaxNode {
    return childIn(node, field) ?? this.unsupported(node);
  }

  /** The same, for a child that has no role: the last named one. */
  lastChild(node: SyntaxNode): SyntaxNode {
    return namedChildren(node).at(-1) ?? this.unsupported(node);
  }

  unsupported(node: SyntaxNode, what = `This ${node.type.replaceAll("_", " ")}`): never {
    return refuse("unsupported", this.span(node), `${what} is not supported.`);
  }

  #indexAt(offset: number): number {
    const { offsets } = this.#source;
    let low = 0;
    let high = offsets.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((offsets[middle] ?? Infinity) <= offset) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
}
