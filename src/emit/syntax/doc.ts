// Text that can be wrapped. A line breaks only between the items of a list, outermost first, and
// the next line starts below the first item.

import type { Writer } from "../../ir/listing.ts";
import type { Origin } from "../../ir/stmt.ts";

const LINE_WIDTH = 110;
/** Past this column, lining up with the first item would leave too little room. */
const DEEPEST_ALIGNMENT = 60;
const HANGING_INDENT = 4;
/** An item this short may follow one that took several lines, rather than stand alone. */
const SHORT_ITEM = 14;

interface Group {
  /** The items of a fill are apart by a space or a line break. A stack breaks at all or none. */
  readonly kind: "concat" | "fill" | "stack";
  readonly items: readonly Doc[];
  readonly width: number;
}

export type Doc = string | Group;

function widthOf(doc: Doc): number {
  return typeof doc === "string" ? doc.length : doc.width;
}

function group(kind: Group["kind"], items: readonly Doc[]): Doc {
  const gaps = kind === "concat" ? 0 : Math.max(items.length - 1, 0);
  return { kind, items, width: items.reduce((sum, item) => sum + widthOf(item), gaps) };
}

export function concat(...items: readonly Doc[]): Doc {
  return group("concat", items);
}

export function fill(items: readonly Doc[]): Doc {
  return group("fill", items);
}

export function stack(items: readonly Doc[]): Doc {
  return group("stack", items);
}

export function commas(items: readonly Doc[]): Doc {
  return fill(items.map((item, index) => (index < items.length - 1 ? concat(item, ",") : item)));
}

export function callDoc(name: string, args: readonly Doc[]): Doc {
  return concat(`${name}(`, commas(args), ")");
}

/** All on one line. */
export function flatten(doc: Doc): string {
  return typeof doc === "string"
    ? doc
    : doc.items.map(flatten).join(doc.kind === "concat" ? "" : " ");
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

class Layout {
  readonly lines: string[] = [];
  current = "";
  readonly #width: number;

  constructor(width: number) {
    this.#width = width;
  }

  /** `trailing` is the width of what must follow on the same line. */
  place(doc: Doc, trailing: number): void {
    if (typeof doc === "string" || this.#fits(doc.width + trailing)) {
      this.current += flatten(doc);
    } else if (doc.kind !== "concat") {
      this.#placeList(doc, trailing);
    } else {
      for (const [index, item] of doc.items.entries()) {
        const rest = leadOf(doc.items.slice(index + 1));
        this.place(item, rest.width + (rest.canBreak ? 0 : trailing));
      }
    }
  }

  #fits(width: number): boolean {
    return this.current.length + width <= this.#width;
  }

  #placeList({ kind, items }: Group, trailing: number): void {
    const hanging = this.current.length - this.current.trimStart().length + HANGING_INDENT;
    const column = this.current.length;
    const indent = column <= DEEPEST_ALIGNMENT ? column : Math.min(hanging, DEEPEST_ALIGNMENT);
    let wasWrapped = false;
    for (const [index, item] of items.entries()) {
      const after = index === items.length - 1 ? trailing : 0;
      const mayFollow = kind === "fill" && (!wasWrapped || widthOf(item) <= SHORT_ITEM);
      if (index > 0 && mayFollow && this.#fits(1 + widthOf(item) + after)) {
        this.current += " ";
      } else if (index > 0) {
        this.lines.push(this.current);
        this.current = " ".repeat(indent);
      }
      const linesBefore = this.lines.length;
      this.place(item, after);
      wasWrapped = this.lines.length > linesBefore;
    }
  }
}

export function writeDoc(writer: Writer, origin: Origin | undefined, ...parts: Doc[]): void {
  const layout = new Layout(LINE_WIDTH - writer.margin);
  layout.place(concat(...parts), 0);
  for (const line of [...layout.lines, layout.current]) {
    writer.line(origin, line);
  }
}

/** Writes `target value;`. A value that is too long moves to the next line if it has room there. */
export function writeAssignment(
  writer: Writer,
  origin: Origin | undefined,
  target: Doc,
  value: Doc,
): void {
  const room = LINE_WIDTH - writer.margin;
  const needed = widthOf(value) + ";".length;
  const isTooLong = widthOf(target) + " ".length + needed > room;
  if (isTooLong && (HANGING_INDENT + needed <= room || widthOf(target) > room / 3)) {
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

/** Whether the text fits on one line at the writer's indentation. */
export function fitsLine(writer: Writer, text: string): boolean {
  return writer.margin + text.length <= LINE_WIDTH;
}

/** Breaks prose at spaces into lines that fit after a prefix of the given width. */
export function wrapWords(text: string, prefixWidth: number): string[] {
  const layout = new Layout(LINE_WIDTH - prefixWidth);
  layout.place(fill(text.split(" ")), 0);
  return [...layout.lines, layout.current];
}
