// Compiles a Module's host program to JavaScript. Every loop runs serially, every load and store is
// checked, and fresh memory holds poison.

import { allocateElements, type Elements } from "../../ir/array.ts";
import { assert, defined, nth, unreachable } from "../../ir/assert.ts";
import type { Budget } from "../../ir/budget.ts";
import * as build from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Buffer, Expr, Message, Variable } from "../../ir/expr.ts";
import type {
  Allocate,
  Atomic,
  Block,
  For,
  Launch,
  Origin,
  Stmt,
  Store,
  Transfer,
} from "../../ir/stmt.ts";
import { substitute } from "../../ir/traverse.ts";
import { someStmt } from "../../ir/traverse-stmt.ts";
import type { Scalar } from "../../ir/type.ts";
import { bytesOf } from "../../ir/type.ts";
import { literal } from "../../javascript/scalars.ts";
import { Script } from "../../javascript/script.ts";
import { poisonValue } from "../arrays.ts";
import { type Bindings, boundValue, evaluate } from "../javascript/evaluate.ts";
import { type Compute, type Speller, writeExpressions } from "../javascript/expression-writer.ts";
import { spellOperation } from "../javascript/operations.ts";
import { formatMessage } from "../message.ts";
import { denseShape } from "../problem/shapes.ts";
import { checkIndexable, Refusal } from "../refusal.ts";
import type { BufferUse, DeviceSession } from "./device-session.ts";
import { faresOf } from "./fares.ts";

const PRINT_STEPS = 100;

/** The world as a host program sees it. */
export interface HostContext {
  readonly bindings: Bindings;
  /** The caller's buffers. */
  readonly memory: ReadonlyMap<Buffer, Elements>;
  readonly print: (text: string) => void;
  /** Without one, transfers do nothing and the program may not launch. */
  readonly session?: DeviceSession;
  /** Is given the host side of each allocation that holds a whole Func, as it is made. */
  readonly held?: Map<Allocate, Elements>;
  /** Is charged for the program's loops, memory and printing. */
  readonly budget?: Budget;
}

/** Returns a promise exactly if the context has a session. */
export type HostProgram = () => Promise<void> | undefined;

export function compileHost(host: Block, context: HostContext): HostProgram {
  return new HostWriter(context).compile(host);
}

/** Makes the function that carries out an Allocate. It reuses the memory of its last call. */
function allocator({ buffer, origin }: Allocate, budget?: Budget): (length: number) => Elements {
  const pattern = poisonValue(buffer.type);
  let elements = allocateElements(buffer.type, 0);
  let longest = 0;
  return (length) => {
    if (length > longest) {
      budget?.allocateBytes(origin.span, length * bytesOf(buffer.type));
      longest = length;
    }
    budget?.work(origin.span, length / 4);
    checkIndexable(buffer, length, origin.span);
    if (elements.length !== length) {
      elements = allocateElements(buffer.type, length);
    }
    return elements.fill(pattern as never);
  };
}

function strayAccess(buffer: Buffer, { span }: Origin): (...indices: number[]) => never {
  return (...indices) => {
    const place = indices.map((index) => `[${index}]`).join("");
    return refuse(
      "out-of-bounds",
      span,
      `the host accesses ${buffer.name}${place}, outside its memory`,
    );
  };
}

function storeFor({ buffer, indices, update, value, origin }: Atomic): Store {
  const old = build.load(buffer, indices);
  const next =
    typeof update === "string" ? build.binary(update, old, value) : substitute(value, update, old);
  return { kind: "store", buffer, indices, value: next, origin };
}

function usesDevice(stmt: Stmt): boolean {
  return stmt.kind === "launch" || stmt.kind === "transfer";
}

/** Whether it is a store or a loop nest of a stage, with no part for the device. */
function isHostWork(stmt: Stmt): boolean {
  const stores = ({ kind }: Stmt): boolean => kind === "store" || kind === "atomic";
  return stmt.kind === "for"
    ? someStmt(stmt.body, stores) && !someStmt(stmt.body, usesDevice)
    : stores(stmt);
}

class HostWriter {
  readonly #script = new Script();
  readonly #context: HostContext;
  readonly #names = new Map<Variable | Buffer, string>();
  readonly #arrayExtents = new Map<Buffer, readonly number[]>();
  /** The loops that a loop around them has paid for. */
  readonly #paid = new Set<For>();
  /** For each function being written, innermost last, the identifiers that it declares and uses. */
  readonly #frames: { declared: Set<string>; used: Set<string> }[] = [];

  constructor(context: HostContext) {
    this.#context = context;
  }

  compile(host: Block): HostProgram {
    const keyword = this.#context.session ? "async function" : "function";
    this.#frames.push({ declared: new Set(), used: new Set() });
    return this.#script.instantiate(this.#script.declare([], () => this.#block(host), keyword));
  }

  #block(block: Block): void {
    const isWatched = this.#context.session !== undefined && this.#frames.length === 1;
    for (const stmt of block) {
      if (isWatched && isHostWork(stmt)) {
        const work = this.#script.collect(() => this.#statement(stmt));
        this.#tellDevice(`compute(${this.#script.capture(stmt.origin)}, () => {${work}})`, "await");
      } else {
        this.#statement(stmt);
      }
    }
  }

  #statement(stmt: Stmt): void {
    const script = this.#script;
    switch (stmt.kind) {
      case "let":
        this.#with(stmt, (compute) => this.#define(stmt.variable, compute(stmt.value)));
        break;
      case "for":
        this.#outlinedLoop(stmt);
        break;
      case "if":
        this.#with(stmt, (compute) => {
          script.block(`if (${compute(stmt.condition)} !== 0)`, () => this.#block(stmt.ifTrue));
          script.block("else", () => this.#block(stmt.ifFalse));
        });
        break;
      case "store":
        this.#store(stmt);
        break;
      case "atomic":
        this.#store(storeFor(stmt));
        break;
      case "allocate":
        this.#allocate(stmt);
        break;
      case "free":
        this.#tellDevice(`free(${script.capture(stmt.buffer)})`);
        break;
      case "transfer":
        this.#transfer(stmt);
        break;
      case "launch":
        this.#launch(stmt);
        break;
      case "check":
        this.#with(stmt, (compute) => {
          script.block(`if (${compute(stmt.condition)} === 0)`, () => {
            this.#say(stmt, stmt.message, (text) => {
              throw new Refusal(stmt.failure, stmt.origin.span, text.trimEnd());
            });
          });
        });
        break;
      case "print":
        this.#say(stmt, stmt.message, (text) => {
          this.#context.budget?.step(stmt.origin.span, PRINT_STEPS + text.length);
          this.#context.print(text);
        });
        break;
      case "return":
        script.line("return;");
        break;
      case "comment":
        break;
      case "barrier":
      case "realize":
      case "produce":
      case "provide":
      case "move":
        throw new Error(`a host program holds a ${stmt.kind}`);
      default:
        unreachable(stmt);
    }
  }

  /** JavaScript engines optimise only functions of a modest size, so each nest gets its own. */
  #outlinedLoop(loop: For): void {
    const isNest = this.#frames.length === 1 || someStmt(loop.body, ({ kind }) => kind === "for");
    if (!isNest || someStmt(loop.body, usesDevice)) {
      this.#loop(loop);
      return;
    }
    const script = this.#script;
    const frame = { declared: new Set<string>(), used: new Set<string>() };
    this.#frames.push(frame);
    const body = script.collect(() => this.#loop(loop));
    this.#frames.pop();
    const parameters = [...frame.used].filter((name) => !frame.declared.has(name));
    for (const name of parameters) {
      nth(this.#frames, -1).used.add(name);
    }
    script.line(`${script.declare(parameters, () => script.line(body))}(${parameters});`);
  }

  #pay(loop: For, compute: Compute): void {
    const { budget } = this.#context;
    if (budget === undefined || this.#paid.delete(loop)) {
      return;
    }
    const terms = faresOf(loop).map(({ loops, operations }) => {
      if (loops.length > 1) {
        this.#paid.add(nth(loops, -1));
      }
      const counts = loops.map(({ extent, step }) => `Math.max(${compute(extent)} / ${step}, 0)`);
      return [operations, ...counts].join(" * ");
    });
    const pay = (operations: number): void => budget.work(loop.origin.span, operations);
    this.#script.line(`${this.#script.call(pay, terms.join(" + "))};`);
  }

  #loop(loop: For): void {
    this.#with(loop, (compute) => {
      this.#pay(loop, compute);
      const min = compute(loop.min);
      const end = `${min} + ${compute(loop.extent)}`;
      const name = this.#declare(loop.variable);
      const head = `for (let ${name} = ${min}; ${name} < ${end}; ${name} += ${loop.step})`;
      this.#script.block(head, () => this.#block(loop.body));
    });
  }

  #store(stmt: Store): void {
    this.#with(stmt, (compute) => {
      const value = compute(stmt.value);
      const indices = stmt.indices.map(compute);
      this.#script.line(`${this.#element(stmt.buffer, indices, stmt.origin)} = ${value};`);
    });
  }

  #allocate(stmt: Allocate): void {
    const script = this.#script;
    const { buffer, memory, extents, contents } = stmt;
    this.#with(stmt, (compute) => {
      const sizes = extents.map((extent) => `Math.max(${compute(extent)}, 0)`);
      const length = ["1", ...sizes].join(" * ");
      this.#define(
        buffer,
        contents
          ? script.capture(contents)
          : script.call(allocator(stmt, this.#context.budget), length),
      );
      if (memory === "device" || memory === "mirrored") {
        const use: BufferUse = contents ? "input" : "scratch";
        const dims = script.call(denseShape, `[${sizes.toReversed()}]`);
        const args = [script.capture(buffer), this.#use(buffer), script.capture(use), dims];
        this.#tellDevice(`track(${args})`);
      }
    });
    const { held } = this.#context;
    if (held && stmt.holds) {
      script.line(`${script.capture(held)}.set(${script.capture(stmt)}, ${this.#use(buffer)});`);
    }
    if (memory === "stack") {
      const lengths = extents.map((extent) => Number(evaluate(extent, this.#context.bindings)));
      this.#arrayExtents.set(buffer, lengths);
    } else {
      this.#arrayExtents.delete(buffer);
    }
  }

  #transfer(stmt: Transfer): void {
    this.#with(stmt, (compute) => {
      const { rows } = stmt;
      const range =
        rows &&
        `{dimension: ${rows.dimension}, first: ${compute(rows.first)}, last: ${compute(rows.last)}}`;
      this.#tellDevice(`transfer(${this.#script.capture(stmt)}, ${range})`, "await");
    });
  }

  #launch(stmt: Launch): void {
    assert(this.#context.session !== undefined, "a kernel needs a device");
    this.#with(stmt, (compute) => {
      const groups = stmt.groups.map(compute);
      const values = stmt.args.map((arg) =>
        arg.kind === "buffer" ? "0" : compute(arg.kind === "local" ? arg.length : arg.value),
      );
      const args = `${this.#script.capture(stmt)}, [${groups}], [${values}]`;
      this.#tellDevice(`launch(${args})`, "await");
    });
  }

  #say(stmt: Stmt, message: Message, deliver: (text: string) => void): void {
    const send = (...values: Scalar[]): void => deliver(formatMessage(message, values));
    this.#with(stmt, (compute) => {
      this.#script.line(
        `${this.#script.call(send, ...build.messageValues(message).map(compute))};`,
      );
    });
  }

  /** Writes the bounds check of an access, and returns the element's place. */
  #element(buffer: Buffer, indices: readonly string[], origin: Origin): string {
    const array = this.#use(buffer);
    const extents = this.#arrayExtents.get(buffer) ?? [`${array}.length`];
    const outside = indices.map((index, axis) => `${index} < 0 || ${index} >= ${extents[axis]}`);
    if (outside.length > 0) {
      const fail = this.#script.call(strayAccess(buffer, origin), ...indices);
      this.#script.line(`if (${outside.join(" || ")}) ${fail};`);
    }
    const [outermost = "0", ...inner] = indices;
    const flat = inner.reduce(
      (sum, index, axis) => `(${sum}) * ${extents[axis + 1]} + ${index}`,
      outermost,
    );
    return `${array}[${flat}]`;
  }

  #with({ origin }: Stmt, write: (compute: Compute) => void): void {
    const spell: Speller = (node: Expr, operands) => {
      if (node.kind === "var") {
        return this.#use(node.variable);
      }
      return node.kind === "load"
        ? this.#element(node.buffer, operands, origin)
        : spellOperation(this.#script, node, operands);
    };
    writeExpressions(this.#script, spell, write);
  }

  #declare(thing: Variable | Buffer): string {
    const name = this.#script.name("v");
    this.#names.set(thing, name);
    nth(this.#frames, -1).declared.add(name);
    return name;
  }

  #define(thing: Variable | Buffer, value: string): void {
    this.#script.line(`const ${this.#declare(thing)} = ${value};`);
  }

  /** What the program does not declare is the caller's, and is compiled in. */
  #use(thing: Variable | Buffer): string {
    const name = this.#names.get(thing);
    if (name !== undefined) {
      nth(this.#frames, -1).used.add(name);
      return name;
    }
    return "dims" in thing
      ? this.#script.capture(
          defined(this.#context.memory.get(thing), `the memory of ${thing.name}`),
        )
      : literal(boundValue(this.#context.bindings, thing));
  }

  #tellDevice(call: string, keyword = ""): void {
    const { session } = this.#context;
    if (session !== undefined) {
      this.#script.line(`${keyword} ${this.#script.capture(session)}.${call};`);
    }
  }
}
