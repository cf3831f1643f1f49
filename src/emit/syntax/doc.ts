// Text that can be wrapped. A line breaks only between the items of a list, outermost first, and
// the next line hangs by four columns, or starts below the first item if that is nearer.

import type { Writer } from "../../ir/listing.ts";
import type { Origin } from "../../ir/stmt.ts";

/** What a pane of the page shows. */
export const LINE_WIDTH = 80;
/** Code inside many loops gets this much room, though it then passes the line's width. */
const LEAST_ROOM = 68;
/** A comment reads better beside its code, even a little past the width, than above it. */
const REMARK_OVERHANG = 12;
const DEEPEST_INDENT = 32;
const HANGING_INDENT = 4;
/** An item this short may follow one that took several lines, rather than stand alone. */
const SHORT_ITEM = 14;

interface Group {
  /**
   * The items of a fill are apart by a space or a line break. So are a chain's operands, and a
   * call's arguments, which may also start on a new line. A stack breaks at all or none.
   */
  readonly kind: "concat" | "fill" | "chain" | "arguments" | "stack";
  readonly items: readonly Doc[];
  /** All on one line. */
  readonly text: string;
}

export type Doc = string | Group;

function widthOf(doc: Doc): number {
  return flatten(doc).length;
}

function group(kind: Group["kind"], items: readonly Doc[]): Doc {
  const gap = kind === "concat" ? "" : " ";
  let text: string | undefined;
  let isPlain = kind === "concat";
  for (const item of items) {
    text = text === undefined ? flatten(item) : text + gap + flatten(item);
    isPlain &&= typeof item === "string";
  }
  return isPlain ? (text ?? "") : { kind, items, text: text ?? "" };
}

export function concat(...items: readonly Doc[]): Doc {
  return group("concat", items);
}

export function fill(items: readonly Doc[]): Doc {
  return group("fill", items);
}

export function chain(items: readonly Doc[]): Doc {
  return group("chain", items);
}

export function stack(items: readonly Doc[]): Doc {
  return group("stack", items);
}

function withCommas(items: readonly Doc[]): Doc[] {
  return items.map((item, index) => (index < items.length - 1 ? concat(item, ",") : item));
}

export function commas(items: readonly Doc[]): Doc {
  return fill(withCommas(items));
}

export function callDoc(name: string, args: readonly Doc[]): Doc {
  return concat(`${name}(`, group("arguments", withCommas(args)), ")");
}

/** All on one line. */
export function flatten(doc: Doc): string {
  return typeof doc === "string" ? doc : doc.text;
}

/** The width up to the first place where a line could break, and whether there is one. */
function leadOf(docs: readonly Doc[]): { width: number; canBreak: boolean } {
  let width = 0;
  for (const doc of docs) {
    if (typeof doc === "string") {
      width += doc.length;
      continue;
    }
    const isList = doc.kind !== "concat";
    const lead = leadOf(isList ? doc.items.slice(0, 1) : doc.items);
    width += lead.width;
    if (lead.canBreak || (isList && doc.items.length > 1)) {
      return { width, canBreak: true };
    }
  }
  return { width, canBreak: false };
}

/** The list that is being broken around some text, and where its further lines start. */
interface Enclosing {
  readonly kind: Group["kind"];
  readonly indent: number;
}

class Layout {
  readonly lines: string[] = [];
  current = "";
  readonly #width: number;

  constructor(width: number) {
    this.#width = width;
  }

  /** `trailing` is the width of what must follow on the same line. */
  place(doc: Doc, trailing: number, enclosing?: Enclosing): void {
    if (typeof doc === "string" || this.#fits(widthOf(doc) + trailing)) {
      this.current += flatten(doc);
    } else if (doc.kind !== "concat") {
      this.#placeList(doc, trailing, enclosing);
    } else {
      for (const [index, item] of doc.items.entries()) {
        const rest = leadOf(doc.items.slice(index + 1));
        this.place(item, rest.width + (rest.canBreak ? 0 : trailing), enclosing);
      }
    }
  }

  #fits(width: number): boolean {
    return this.current.length + width <= this.#width;
  }

  #breakLine(indent: number): void {
    this.lines.push(this.current);
    this.current = " ".repeat(indent);
  }

  #indentOf(kind: Group["kind"], enclosing: Enclosing | undefined): number {
    const column = this.current.length;
    const lineIndent = column - this.current.trimStart().length;
    const hanging = Math.max(lineIndent, enclosing?.indent ?? 0) + HANGING_INDENT;
    // The factors of a product must not line up with the terms of the sum around it.
    const wouldMingle = kind === "chain" && enclosing?.kind === kind && column <= enclosing.indent;
    return Math.min(wouldMingle ? hanging : column, hanging, DEEPEST_INDENT);
  }

  #placeList({ kind, items }: Group, trailing: number, enclosing: Enclosing | undefined): void {
    const indent = this.#indentOf(kind, enclosing);
    let wasWrapped = false;
    for (const [index, item] of items.entries()) {
      const after = index === items.length - 1 ? trailing : 0;
      const needed = widthOf(item) + after;
      const mayFollow = kind !== "stack" && (!wasWrapped || widthOf(item) <= SHORT_ITEM);
      if (index === 0) {
        const gainsRoom = this.current.length > indent;
        if (kind === "arguments" && gainsRoom && !this.#fits(needed)) {
          this.#breakLine(indent);
        }
      } else if (mayFollow && this.#fits(1 + needed)) {
        this.current += " ";
      } else {
        this.#breakLine(indent);
      }
      const linesBefore = this.lines.length;
      this.place(item, after, { kind, indent });
      wasWrapped = this.lines.length > linesBefore;
    }
  }
}

function roomAfter(margin: number): number {
  return Math.max(LINE_WIDTH - margin, LEAST_ROOM);
}

export function writeDoc(writer: Writer, origin: Origin | undefined, ...parts: Doc[]): void {
  const doc = group("concat", parts);
  if (widthOf(doc) <= roomAfter(writer.margin)) {
    writer.line(origin, flatten(doc));
    return;
  }
  const layout = new Layout(roomAfter(writer.margin));
  layout.place(doc, 0);
  for (const line of [...layout.lines, layout.current]) {
    writer.line(origin, line);
  }
}

/** Writes `target value;`. A value that is too long moves to the next line. */
export function writeAssignment(
  writer: Writer,
  origin: Origin | undefined,
  target: Doc,
  value: Doc,
): void {
  const isTooLong = widthOf(target) + widthOf(value) + " ;".length > roomAfter(writer.margin);
  const isTargetBroken = widthOf(target) > roomAfter(writer.margin);
  const mayFollow = isTargetBroken && widthOf(value) <= SHORT_ITEM;
  if (isTooLong && !mayFollow && widthOf(target) > HANGING_INDENT) {
    writeDoc(writer, origin, target);
    writeDoc(writer, origin, " ".repeat(HANGING_INDENT), value, ";");
  } else {
    writeDoc(writer, origin, target, " ", value, ";");
  }
}

export function writeBlock(
  writer: Writer,
  origin: Origin | undefined,
  head: Doc,
  body: () => void,
): void {
  writeDoc(writer, origin, head, " {");
  writer.indented(body);
  writer.line(origin, "}");
}

/** Whether code and a comment after it may share a line at the writer's indentation. */
export function fitsWithRemark(writer: Writer, text: string): boolean {
  return text.length <= roomAfter(writer.margin) + REMARK_OVERHANG;
}

/** Breaks prose into lines that fit after a prefix. A number stays with its unit. */
export function wrapWords(text: string, prefixWidth: number): string[] {
  if (text.length <= roomAfter(prefixWidth)) {
    return [text];
  }
  const layout = new Layout(roomAfter(prefixWidth));
  layout.place(fill(text.split(/(?<!\d) /)), 0);
  return [...layout.lines, layout.current];
}
