// Writes kernels.cl, in OpenCL C 1.2. Kernels keep the Module's names and order of parameters.

import { assert, defined } from "../ir/assert.ts";
import { reinterpret } from "../ir/build.ts";
import type { Buffer, Variable } from "../ir/expr.ts";
import { type Listing, Writer } from "../ir/listing.ts";
import type { Kernel, KernelParameter, Module } from "../ir/module.ts";

import type { Allocate, Atomic, Barrier, Block, Origin, Stmt, Store } from "../ir/stmt.ts";
import { finder } from "../ir/traverse.ts";

import { allExprs, someStmt } from "../ir/traverse-stmt.ts";
import { bitsOf, isFloat } from "../ir/type.ts";
import { kernelsHeading } from "./host/interface.ts";
import { idsInBareIndices } from "./syntax/bare-indices.ts";
import { storedType } from "./syntax/dialect.ts";
import { callDoc, commas, concat, type Doc, writeBlock } from "./syntax/doc.ts";
import { printImageStore } from "./syntax/images.ts";
import { Namer } from "./syntax/namer.ts";
import { Printer } from "./syntax/printer.ts";
import { StatementWriter, withoutAtomicity } from "./syntax/statements.ts";
import { writeComment } from "./syntax/text.ts";
import { subjectOf, usesOf, withoutDeadCode } from "./syntax/uses.ts";
import { findVectorArrays } from "./syntax/vector-arrays.ts";

const FENCES = { local: "CLK_LOCAL_MEM_FENCE", global: "CLK_GLOBAL_MEM_FENCE" } as const;

class KernelWriter extends StatementWriter {
  /** Global for any buffer that is not here. */
  readonly #spaces = new Map<Buffer, Allocate["memory"]>();

  kernel(kernel: Kernel): void {
    const { origin } = kernel;
    this.writer.blank();
    this.comment(origin, kernel.summary);
    const size = kernel.groupSize.join(", ");
    this.line(
      kernel.itemOrigin ?? origin,
      `__kernel __attribute__((reqd_work_group_size(${size})))`,
    );
    const head = callDoc(`void ${kernel.name}`, this.#parameters(kernel.parameters));
    writeBlock(this.writer, origin, head, () => this.#body(kernel, withoutDeadCode(kernel.body)));
  }

  /** A buffer and the scalars that follow it stay on one line if they can. */
  #parameters(parameters: readonly KernelParameter[]): Doc[] {
    const names = this.namer.declareAll(parameters, (parameter) => subjectOf(parameter).name);
    const groups: Doc[][] = [];
    for (const parameter of parameters) {
      const declaration = this.#parameter(parameter, defined(names.get(parameter)));
      const last = groups.at(-1);
      if (last !== undefined && parameter.kind === "scalar") {
        last.push(declaration);
      } else {
        groups.push([declaration]);
      }
    }
    return groups.length > 0 ? groups.map(commas) : ["void"];
  }

  #parameter(parameter: KernelParameter, name: string): string {
    const type = this.printer.spell(storedType(subjectOf(parameter).type));
    if (parameter.kind === "scalar") {
      this.printer.bind(parameter.variable, name);
      return `${type} ${name}`;
    }
    this.printer.bindBuffer(parameter.buffer, name);
    if (parameter.kind === "local") {
      this.#spaces.set(parameter.buffer, "local");
      return `__local ${type} *${name}`;
    }
    if (parameter.imageRank !== undefined) {
      this.printer.images.add(parameter.buffer);
      const access = parameter.isWritten ? "__write_only" : "__read_only";
      return `${access} image${parameter.imageRank}d_t ${name}`;
    }
    return `__global ${parameter.isWritten ? "" : "const "}${type} *restrict ${name}`;
  }

  #body(kernel: Kernel, body: Block): void {
    const isLocalArray = (stmt: Stmt): boolean =>
      stmt.kind === "allocate" && stmt.memory === "local";
    for (const [buffer, lanes] of findVectorArrays(body)) {
      this.printer.vectorArrays.set(buffer, lanes);
    }
    this.statements(body.filter(isLocalArray));
    const { variables } = usesOf(body);
    const converted = idsInBareIndices(kernel);
    const declareIds = (ids: readonly Variable[], query: string, origin: Origin): void => {
      const used = [...ids.entries()].filter(([, id]) => variables.has(id));
      const isConverted = ids.some((id) => converted.has(id));
      const initializers = used.map(([dimension, id]) => {
        const call = `${query}(${dimension})`;
        return `${this.declare(id, kernel.origin)} = ${isConverted ? `convert_int(${call})` : call}`;
      });
      for (const line of isConverted ? initializers.map((each) => [each]) : [initializers]) {
        this.constants(origin, "int", line);
      }
    };
    declareIds(kernel.groupIds, "get_group_id", kernel.origin);
    declareIds(kernel.localIds, "get_local_id", kernel.itemOrigin ?? kernel.origin);
    this.statements(body.filter((stmt) => !isLocalArray(stmt)));
  }

  protected override store(stmt: Store): void {
    if (this.printer.images.has(stmt.buffer)) {
      this.line(stmt.origin, printImageStore(this.printer, stmt), ";");
    } else {
      super.store(stmt);
    }
  }

  protected areApart(previous: Stmt): boolean {
    return previous.kind === "barrier";
  }

  protected special(stmt: Stmt): void {
    switch (stmt.kind) {
      case "allocate":
        this.#spaces.set(stmt.buffer, stmt.memory);
        this.#array(stmt);
        break;
      case "barrier":
        this.#barrier(stmt);
        break;
      case "atomic":
        this.#atomic(stmt);
        break;
      default:
        throw new Error(`a kernel holds a ${stmt.kind}`);
    }
  }

  #array(stmt: Allocate): void {
    const { buffer, memory, contents, alignment } = stmt;
    if (alignment) {
      this.printer.alignedArrays.add(buffer);
    }
    const qualifiers = memory === "local" ? "__local " : contents ? "const " : "";
    this.array(stmt, qualifiers, alignment ? ` __attribute__((aligned(${alignment})))` : "");
  }

  #barrier({ fences, why, origin }: Barrier): void {
    const call = `barrier(${fences.map((fence) => FENCES[fence]).join(" | ") || "0"});`;
    this.remarked(origin, call, why);
  }

  #atomic(stmt: Atomic): void {
    const { buffer, indices, update, value, origin } = stmt;
    if (this.#spaces.get(buffer) === "private") {
      this.store(withoutAtomicity(stmt));
    } else if (typeof update === "string") {
      const address = concat("&", this.printer.element(buffer, indices));
      this.line(origin, callDoc(`atomic_${update}`, [address, this.printer.typed(value).doc]), ";");
    } else {
      this.#compareAndSwap(stmt, update);
    }
  }

  /** Compares bits, not values, or else a NaN would never be replaced. */
  #compareAndSwap({ buffer, indices, value, origin }: Atomic, old: Variable): void {
    assert(bitsOf(buffer.type) >= 32, "OpenCL has no narrow atomics");
    const [bits, prefix] =
      bitsOf(buffer.type) === 64 ? (["u64", "atom"] as const) : (["u32", "atomic"] as const);
    const word = this.printer.spell(bits);
    const pointer = `volatile __${this.#spaces.get(buffer) ?? "global"} ${word} *`;
    const declare = (name: string): string => this.namer.declare(name, buffer.name);
    const [cell, seen, expected] = [declare("cell"), declare("seen"), declare("expected")];

    this.comment(origin, `Tries again if another work-item changed ${buffer.name} in between.`);
    this.line(
      origin,
      `${pointer}${cell} = (${pointer})&`,
      this.printer.element(buffer, indices),
      ";",
    );
    this.line(origin, `${word} ${seen} = ${prefix}_add(${cell}, (${word})0), ${expected};`);
    this.line(origin, "do {");
    this.writer.indented(() =>
      this.scoped(() => {
        const type = this.printer.spell(buffer.type);
        const conversion = isFloat(buffer.type) ? `as_${type}(${seen})` : seen;
        this.line(origin, `${expected} = ${seen};`);
        this.line(origin, `const ${type} ${this.declare(old, origin)} = ${conversion};`);
        const args = [cell, expected, this.printer.typed(reinterpret(bits, value)).doc];
        this.line(origin, `${seen} = `, callDoc(`${prefix}_cmpxchg`, args), ";");
      }),
    );
    this.line(origin, `} while (${seen} != ${expected});`);
  }
}

function usesDoubles({ parameters, body }: Kernel): boolean {
  return (
    parameters.some((parameter) => subjectOf(parameter).type === "f64") ||
    allExprs(body).some(finder(({ type }) => type === "f64"))
  );
}

function usesWideAtomics({ body }: Kernel): boolean {
  return someStmt(body, (stmt) => stmt.kind === "atomic" && bitsOf(stmt.buffer.type) === 64);
}

function writesVolume({ parameters }: Kernel): boolean {
  return parameters.some(
    (each) => each.kind === "buffer" && each.isWritten && each.imageRank === 3,
  );
}

function writePragmas(writer: Writer, { kernels, strictFloat }: Module): void {
  writer.blank();
  if (kernels.some(usesDoubles)) {
    writer.line(undefined, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
  }
  if (kernels.some(usesWideAtomics)) {
    writer.line(undefined, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable");
  }
  if (kernels.some(writesVolume)) {
    writer.line(undefined, "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable");
  }
  if (strictFloat) {
    writer.line(undefined, "#pragma OPENCL FP_CONTRACT OFF");
  }
}

/** Empty for a Module whose target has no device. */
export function emitKernels(module: Module): Listing {
  if (module.target === "cpu") {
    return [];
  }
  const printer = new Printer("opencl");
  const fileScope = new Namer();
  fileScope.reserve(...module.kernels.map((kernel) => kernel.name));
  const bodies = new Writer();
  for (const kernel of module.kernels) {
    new KernelWriter(printer, bodies, new Namer(fileScope), kernel.body).kernel(kernel);
  }

  const top = new Writer();
  writeComment(top, module.origin, kernelsHeading(module));
  if (module.kernels.length === 0) {
    return top.listing;
  }
  writePragmas(top, module);
  printer.helpers.write(top);
  top.blank();
  return [...top.listing, ...bodies.listing];
}
