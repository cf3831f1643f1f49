// Writes the assignments that turn dense buffers into ones that meet the source's constraints, such
// as interleaved channels or fixed mins. The pipeline itself still checks them.

import { nth } from "../../ir/assert.ts";
import { add, ref } from "../../ir/build.ts";
import type { BufferDim, Expr } from "../../ir/expr.ts";
import type { Writer } from "../../ir/listing.ts";
import { nodesOf, substitute, uses } from "../../ir/traverse.ts";
import { writeDoc } from "../syntax/doc.ts";
import type { Printer } from "../syntax/printer.ts";
import type { NamedBuffer } from "./interface.ts";

type Field = keyof BufferDim;

const FIELDS: readonly Field[] = ["min", "extent", "stride"];

/** Leaves out a constraint that reads data, which no layout can be chosen by. */
function constraintOf({ constraints }: NamedBuffer, d: number, field: Field): Expr | undefined {
  const value = constraints[d]?.[field];
  const isPlain = (node: Expr): boolean => !["read", "effect", "undef"].includes(node.kind);
  return value !== undefined && [...nodesOf([value])].every(isPlain) ? value : undefined;
}

function largestConstant(expr: Expr): number {
  const values = [...nodesOf([expr])].map((node) => (node.kind === "const" ? node.value : 1));
  return Math.max(...values.map(Number));
}

export class LayoutWriter {
  readonly #printer: Printer;
  readonly #writer: Writer;
  readonly #descriptorOf: (buffer: NamedBuffer) => string;

  /** The printer must know the scalar inputs. */
  constructor(
    printer: Printer,
    writer: Writer,
    buffers: readonly NamedBuffer[],
    descriptorOf: (buffer: NamedBuffer) => string,
  ) {
    this.#printer = printer;
    this.#writer = writer;
    this.#descriptorOf = descriptorOf;
    for (const named of buffers) {
      for (const [d, dim] of named.buffer.dims.entries()) {
        for (const field of FIELDS) {
          printer.bind(dim[field], this.#field(named, d, field));
        }
      }
    }
  }

  #field(named: NamedBuffer, d: number, field: Field): string {
    return `${this.#descriptorOf(named)}.dim[${d}].${field}`;
  }

  /** A constraint such as `stride == stride / 16 * 16` is met by rounding up. */
  #assign(named: NamedBuffer, d: number, field: Field): void {
    const variable = nth(named.buffer.dims, d)[field];
    const wanted = constraintOf(named, d, field);
    if (wanted !== undefined) {
      const slack = field === "min" ? 0 : largestConstant(wanted) - 1;
      const value = slack > 0 ? substitute(wanted, variable, add(ref(variable), slack)) : wanted;
      const target = this.#field(named, d, field);
      writeDoc(
        this.#writer,
        { span: named.span },
        `${target} = `,
        this.#printer.assigned(value),
        ";",
      );
    }
  }

  extents(named: NamedBuffer): void {
    for (const d of named.buffer.dims.keys()) {
      this.#assign(named, d, "extent");
    }
  }

  minsAndStrides(named: NamedBuffer): void {
    for (const d of named.buffer.dims.keys()) {
      const min = constraintOf(named, d, "min");
      if (min?.kind !== "const" || min.value !== 0) {
        this.#assign(named, d, "min");
      }
    }
    const isDense = [...named.buffer.dims.keys()].every((d) => {
      const stride = constraintOf(named, d, "stride");
      return stride === undefined || (d === 0 && stride.kind === "const" && stride.value === 1);
    });
    if (!isDense) {
      this.#strides(named);
    }
  }

  /** Strides that stand alone come first. Each of the others goes outside all that came before. */
  #strides(named: NamedBuffer): void {
    const { dims } = named.buffer;
    const strideOf = (d: number): Expr | undefined => constraintOf(named, d, "stride");
    const standsAlone = (d: number): boolean => {
      const stride = strideOf(d);
      return stride !== undefined && !dims.some((dim) => uses(stride, dim.stride));
    };
    const sizeOf = (d: number): number => {
      const stride = strideOf(d);
      return stride?.kind === "const" ? Math.abs(Number(stride.value)) : Number.MAX_SAFE_INTEGER;
    };
    // Two share a stride only if one has a single element, and nothing can go outside that one.
    const isWide = (d: number): number => {
      const extent = constraintOf(named, d, "extent");
      return Number(extent?.kind !== "const" || extent.value !== 1);
    };
    const fixed = [...dims.keys()]
      .filter(standsAlone)
      .sort((a, b) => sizeOf(a) - sizeOf(b) || isWide(a) - isWide(b));
    for (const d of fixed) {
      this.#assign(named, d, "stride");
    }
    let outermost = fixed.findLast((d) => sizeOf(d) > 0);
    for (const d of [...dims.keys()].filter((each) => !standsAlone(each))) {
      const next = `offload_stride_after(&${this.#descriptorOf(named)}, ${outermost})`;
      const assignment = `${this.#field(named, d, "stride")} = ${outermost === undefined ? 1 : next};`;
      this.#writer.line({ span: named.span }, assignment);
      this.#assign(named, d, "stride");
      outermost = d;
    }
  }
}
