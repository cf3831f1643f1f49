// Parses with tree-sitter. The parser's tree is copied into plain data and released at once, so no
// caller holds WebAssembly memory.

import { Language, Parser, type ParseState, type TreeCursor } from "web-tree-sitter";
import { LIMITS, refuseLimit } from "../ir/limits.ts";
import type { Span } from "../ir/source.ts";
import type { WasmLoader } from "./frontend.ts";

export interface SyntaxNode {
  /** The grammar's rule, the text of a keyword or punctuator, or `ERROR`. */
  readonly type: string;
  /** The name of its role in its parent. */
  readonly field: string | undefined;
  /** False for keywords and punctuators, which have no children. */
  readonly isNamed: boolean;
  /** Whether the parser made it up to get past an error. */
  readonly isMissing: boolean;
  readonly start: number;
  readonly end: number;
  readonly children: readonly SyntaxNode[];
}

export interface SyntaxTree {
  readonly root: SyntaxNode;
  /** The first innermost node that is missing or an `ERROR`. */
  readonly error: SyntaxNode | undefined;
}

/** `spanAt` gives the place in the source of an offset in the text, for refusing it at a limit. */
export type Parse = (text: string, spanAt: (offset: number) => Span) => SyntaxTree;

/** How often tree-sitter reports its progress. */
const STEPS_PER_REPORT = 100;

export async function loadParser(
  grammar: "tree-sitter-cpp" | "tree-sitter-python",
  loadWasm: WasmLoader,
): Promise<Parse> {
  const [wasmBinary, language] = await Promise.all([
    loadWasm("web-tree-sitter"),
    loadWasm(grammar),
  ]);
  await Parser.init({ wasmBinary });
  const parser = new Parser().setLanguage(await Language.load(language));
  const rules = new Map<number, Rule>();
  return (text, spanAt) => {
    let [steps, offset] = [0, 0];
    const progressCallback = ({ currentOffset }: ParseState): boolean => {
      steps += STEPS_PER_REPORT;
      // The offset counts bytes of UTF-16.
      offset = currentOffset / 2;
      return steps > LIMITS.parserSteps.most;
    };
    const tree = parser.parse(text, null, { progressCallback });
    if (tree === null) {
      parser.reset();
      refuseLimit("parserSteps", spanAt(offset), { what: "The program is too long to parse" });
    }
    const cursor = tree.walk();
    try {
      return copyTree(cursor, rules, tree.rootNode.hasError, spanAt);
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

type Rule = Pick<SyntaxNode, "type" | "isNamed">;

/** Each question to the cursor crosses into WebAssembly, so what a rule settles is asked once. */
function ruleAt(cursor: TreeCursor, rules: Map<number, Rule>): Rule {
  const id = cursor.nodeTypeId;
  let rule = rules.get(id);
  if (!rule) {
    rule = { type: cursor.nodeType, isNamed: cursor.nodeIsNamed };
    rules.set(id, rule);
  }
  return rule;
}

function copyTree(
  cursor: TreeCursor,
  rules: Map<number, Rule>,
  hasError: boolean,
  spanAt: (offset: number) => Span,
): SyntaxTree {
  let error: SyntaxNode | undefined;

  function copy(depth: number): SyntaxNode {
    const children: SyntaxNode[] = [];
    const { type, isNamed } = ruleAt(cursor, rules);
    const node: SyntaxNode = {
      type,
      field: cursor.currentFieldName ?? undefined,
      isNamed,
      isMissing: hasError && cursor.nodeIsMissing,
      start: cursor.startIndex,
      end: cursor.endIndex,
      children,
    };
    if (depth > LIMITS.nesting.most) {
      refuseLimit("nesting", spanAt(node.start), { what: "The code is nested too deeply" });
    }
    if ((isNamed || hasError) && cursor.gotoFirstChild()) {
      do {
        children.push(copy(depth + 1));
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    if (node.isMissing || node.type === "ERROR") {
      error ??= node;
    }
    return node;
  }

  const root = copy(0);
  return { root, error: error ?? (hasError ? root : undefined) };
}

export function childIn(node: SyntaxNode, field: string): SyntaxNode | undefined {
  return node.children.find((child) => child.field === field);
}

export function childrenIn(node: SyntaxNode, field: string): SyntaxNode[] {
  return node.children.filter((child) => child.field === field);
}

export function childOfType(node: SyntaxNode, type: string): SyntaxNode | undefined {
  return node.children.find((child) => child.type === type);
}

export function namedChildren(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter((child) => child.isNamed);
}
