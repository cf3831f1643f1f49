// Writes the statements of the host program: checks, memory, transfers and atomics. Any of them may
// return early, since the runtime takes back what a call still holds.

import { defined } from "../../ir/assert.ts";
import { binary, ref } from "../../ir/build.ts";
import type { Buffer, Variable } from "../../ir/expr.ts";
import { Writer } from "../../ir/listing.ts";
import type {
  Allocate,
  Atomic,
  Block,
  Check,
  For,
  Free,
  Launch,
  Origin,
  Stmt,
  Transfer,
} from "../../ir/stmt.ts";
import { storedType } from "../syntax/dialect.ts";
import { callDoc, concat, type Doc, writeBlock } from "../syntax/doc.ts";
import { formatArguments } from "../syntax/message.ts";
import type { Namer } from "../syntax/namer.ts";
import type { Printer } from "../syntax/printer.ts";
import { negation, StatementWriter, shapeOf, withoutAtomicity } from "../syntax/statements.ts";
import { stringLiteral } from "../syntax/text.ts";
import { intList, typeConstant } from "./interface.ts";
import type { LaunchWriter } from "./launch.ts";
import { writeParallelLoop } from "./parallel.ts";
import { type HostPlan, planHost } from "./plan.ts";

const FAILURES: Readonly<Record<Check["failure"], string>> = {
  buffer: "OFFLOAD_BAD_BUFFER",
  parameter: "OFFLOAD_BAD_PARAMETER",
  requirement: "OFFLOAD_REQUIREMENT_FAILED",
};

const PLACES = {
  host: "OFFLOAD_ON_HOST",
  device: "OFFLOAD_ON_DEVICE",
  mirrored: "OFFLOAD_ON_BOTH",
} as const;

/** How host.c holds a buffer. */
export type Storage =
  | { readonly kind: "caller"; readonly descriptor: string; readonly isOutput: boolean }
  | { readonly kind: "allocated"; readonly descriptor: string }
  | { readonly kind: "table"; readonly device: string | undefined }
  | { readonly kind: "array"; readonly shape: readonly string[] };

export class HostWriter extends StatementWriter {
  readonly plan: HostPlan;
  /** The outlined bodies of parallel loops. */
  readonly tasks = new Writer();
  readonly storage = new Map<Buffer, Storage>();
  readonly #writeLaunch: LaunchWriter | undefined;
  #isInTask = false;

  constructor(printer: Printer, namer: Namer, body: Block, writeLaunch?: LaunchWriter) {
    super(printer, new Writer(), namer, body);
    this.plan = planHost(body, namer);
    this.#writeLaunch = writeLaunch;
  }

  storageOf(buffer: Buffer): Storage {
    return defined(this.storage.get(buffer), `the buffer ${buffer.name}`);
  }

  /** A pointer to the buffer's offload_buffer. */
  #descriptor(buffer: Buffer): string {
    const storage = this.storageOf(buffer);
    if (storage.kind !== "caller" && storage.kind !== "allocated") {
      throw new Error(`${buffer.name} is on the host alone`);
    }
    return storage.kind === "caller" ? storage.descriptor : `&${storage.descriptor}`;
  }

  field(buffer: Buffer, name: string): string {
    const pointer = this.#descriptor(buffer);
    return pointer.startsWith("&") ? `${pointer.slice(1)}.${name}` : `${pointer}->${name}`;
  }

  /** A declaration of a pointer through which the buffer is indexed as it is here. */
  pointerDeclaration(buffer: Buffer): string {
    const storage = this.storageOf(buffer);
    const isConstant = storage.kind === "table" || (storage.kind === "caller" && !storage.isOutput);
    const type = (isConstant ? "const " : "") + this.printer.spell(storedType(buffer.type));
    const name = this.printer.bufferName(buffer);
    const inner = storage.kind === "array" ? storage.shape.slice(1).join("") : "";
    return inner === "" ? `${type} *${name}` : `${type} (*${name})${inner}`;
  }

  /** Declares the pointer to the host's copy, if the host program loads or stores there. */
  hostPointer(buffer: Buffer, origin: Origin): void {
    if (this.plan.accessed.has(buffer)) {
      this.line(origin, `${this.pointerDeclaration(buffer)} = ${this.field(buffer, "host")};`);
    }
  }

  /** Calls a function of the runtime, and returns if it fails. */
  attempt(origin: Origin, name: string, args: readonly Doc[]): void {
    this.line(origin, "TRY(", callDoc(name, ["context", ...args]), ");");
  }

  /** What `body` writes goes among the tasks, and runs on many threads. */
  inTask(body: () => void): void {
    const outer = this.writer;
    this.writer = this.tasks;
    this.#isInTask = true;
    this.writer.blank();
    this.scoped(body);
    this.#isInTask = false;
    this.writer = outer;
  }

  protected override loop(stmt: For): void {
    if (this.plan.tasks.has(stmt)) {
      writeParallelLoop(this, stmt);
    } else {
      super.loop(stmt);
    }
  }

  /** Checks make a paragraph, and so does each launch with the transfers that prepare it. */
  protected areApart(previous: Stmt, next: Stmt): boolean {
    const isCleanUp = (stmt: Stmt): boolean =>
      stmt.kind === "free" || (stmt.kind === "transfer" && stmt.action === "written");
    if (previous.kind === "check") {
      return next.kind !== "check" && next.kind !== "let";
    }
    return (previous.kind === "launch" || isCleanUp(previous)) && !isCleanUp(next);
  }

  protected special(stmt: Stmt): void {
    switch (stmt.kind) {
      case "check":
        this.#check(stmt);
        break;
      case "return":
        this.line(stmt.origin, "return OFFLOAD_OK;");
        break;
      case "allocate":
        this.#allocate(stmt);
        break;
      case "free":
        this.#free(stmt);
        break;
      case "transfer":
        this.#transfer(stmt);
        break;
      case "launch":
        this.#launch(stmt);
        break;
      case "atomic":
        this.#atomic(stmt);
        break;
      default:
        throw new Error(`the host program holds a ${stmt.kind}`);
    }
  }

  #launch(stmt: Launch): void {
    const writeCalls = defined(this.#writeLaunch, "a device");
    this.comment(stmt.origin, stmt.kernel.summary);
    this.line(stmt.origin, "{");
    this.writer.indented(() => this.scoped(() => writeCalls(this, stmt)));
    this.line(stmt.origin, "}");
    for (const { why } of stmt.results ?? []) {
      this.comment(stmt.origin, why);
    }
  }

  #check({ condition, failure, message, origin }: Check): void {
    const head = concat("if (", this.printer.loose(negation(condition)).doc, ")");
    writeBlock(this.writer, origin, head, () => {
      const args = ["context", FAILURES[failure], ...formatArguments(this.printer, message)];
      this.line(origin, "return ", callDoc("offload_fail", args), ";");
    });
  }

  #allocate(stmt: Allocate): void {
    const { buffer, memory, extents, origin } = stmt;
    if (stmt.contents !== undefined) {
      this.#table(stmt);
    } else if (memory === "host" || memory === "device" || memory === "mirrored") {
      const descriptor = this.namer.declare(`${this.declareBuffer(buffer)}_buffer`);
      this.storage.set(buffer, { kind: "allocated", descriptor });
      const sizes = extents.map((extent) => this.printer.assigned(extent));
      const kind = [stringLiteral(buffer.name), typeConstant(buffer.type), PLACES[memory]];
      this.line(origin, `offload_buffer ${descriptor};`);
      const isImage = this.plan.images.has(buffer);
      this.attempt(origin, isImage ? "offload_cl_allocate_image" : "offload_allocate", [
        `&${descriptor}`,
        ...kind,
        String(sizes.length),
        intList(sizes),
      ]);
      this.hostPointer(buffer, origin);
    } else {
      this.storage.set(buffer, { kind: "array", shape: shapeOf(stmt) });
      // Compilers cannot always see that a loop sets a single variable before it is read.
      this.array(stmt, "", extents.length === 0 ? " = 0" : "");
    }
  }

  #table(stmt: Allocate): void {
    const { buffer, origin } = stmt;
    const isOnDevice = this.plan.shared.has(buffer);
    if (isOnDevice || this.plan.accessed.has(buffer)) {
      this.array(stmt, "static const ");
    }
    const device = isOnDevice ? this.namer.declare(`${buffer.name}_on_device`) : undefined;
    this.storage.set(buffer, { kind: "table", device });
    if (device !== undefined) {
      this.line(origin, `void *${device} = NULL;`);
    }
  }

  #free({ buffer, origin }: Free): void {
    if (this.storageOf(buffer).kind === "allocated") {
      this.line(origin, `offload_free(context, ${this.#descriptor(buffer)});`);
    }
  }

  #transfer({ action, buffer, side, rows, why, origin }: Transfer): void {
    const storage = this.storageOf(buffer);
    const explained = (name: string, args: readonly Doc[]): void => {
      this.comment(origin, why);
      this.attempt(origin, name, args);
    };
    if (storage.kind === "table") {
      if (action === "copy" && side === "device") {
        const name = this.printer.bufferName(buffer);
        explained("offload_upload_table", [name, `sizeof ${name}`, `&${storage.device}`]);
      }
    } else if (action === "written") {
      this.remarked(origin, `${this.field(buffer, "current")} = ${PLACES[side]};`, why);
    } else if (side === "device" && storage.kind === "caller" && this.plan.images.has(buffer)) {
      explained("offload_cl_reserve_image", [storage.descriptor, stringLiteral(buffer.name)]);
      if (action === "copy") {
        this.attempt(origin, "offload_upload", [storage.descriptor]);
      }
    } else if (rows) {
      const ends = [rows.first, rows.last].map((end) => this.printer.assigned(end));
      const [name, ...to] =
        action === "join" ? ["offload_join_rows"] : ["offload_copy_rows", PLACES[side]];
      explained(name, [this.#descriptor(buffer), ...to, String(rows.dimension), ...ends]);
    } else if (action === "copy") {
      const name = side === "host" ? "offload_copy_to_host" : "offload_upload";
      explained(name, [this.#descriptor(buffer)]);
    } else if (side === "device" && storage.kind === "caller") {
      // All other memory is there from the start.
      explained("offload_reserve_on_device", [this.#descriptor(buffer)]);
    }
  }

  #atomic(stmt: Atomic): void {
    const { buffer, indices, update, value, origin } = stmt;
    if (!this.#isInTask) {
      this.store(withoutAtomicity(stmt));
    } else if (typeof update !== "string") {
      this.#compareAndSwap(stmt, update);
    } else if (update === "min" || update === "max") {
      const old: Variable = { name: "old", type: buffer.type, lanes: 1 };
      this.#compareAndSwap({ ...stmt, value: binary(update, ref(old), value) }, old);
    } else {
      const address = concat("&", this.printer.element(buffer, indices));
      const args = [address, this.printer.assigned(value), "__ATOMIC_RELAXED"];
      this.line(origin, callDoc(`__atomic_fetch_${update}`, args), ";");
    }
  }

  #compareAndSwap({ buffer, indices, value, origin }: Atomic, old: Variable): void {
    const type = this.printer.spell(storedType(buffer.type));
    const declare = (name: string): string => this.namer.declare(name, buffer.name);
    const [cell, seen, updated] = [declare("cell"), this.declare(old, origin), declare("updated")];
    this.comment(origin, `Tries again if another thread changed ${buffer.name} in between.`);
    this.line(origin, `${type} *${cell} = &`, this.printer.element(buffer, indices), ";");
    this.line(origin, `${type} ${seen}, ${updated};`);
    this.line(origin, `__atomic_load(${cell}, &${seen}, __ATOMIC_RELAXED);`);
    this.line(origin, "do {");
    this.writer.indented(() =>
      this.line(origin, `${updated} = `, this.printer.assigned(value), ";"),
    );
    const args = [cell, `&${seen}`, `&${updated}`, "true", "__ATOMIC_RELAXED", "__ATOMIC_RELAXED"];
    this.line(origin, "} while (!", callDoc("__atomic_compare_exchange", args), ");");
  }
}
