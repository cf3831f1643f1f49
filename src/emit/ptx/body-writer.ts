// Writes the statements of a kernel or a function, each under a comment that shows it in OpenCL C.
// A vector is computed lane by lane, in a register for each: PTX has vectors only to move data.

import { constantOf } from "../../ir/algebra/linear.ts";
import { defined, nth } from "../../ir/assert.ts";
import { add, lt, newVariable, not, ref } from "../../ir/build.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Allocate, Atomic, Block, For, If, Let, Stmt, Store } from "../../ir/stmt.ts";
import { mapOperands, memoize } from "../../ir/traverse.ts";
import type { ScalarType } from "../../ir/type.ts";
import { flatten } from "../syntax/doc.ts";
import { Printer } from "../syntax/printer.ts";
import { explanationsOf, withoutAtomicity } from "../syntax/statements.ts";
import { writeAtomic } from "./atomics.ts";
import type { FileScope } from "./file-scope.ts";
import { Memory, type Region } from "./memory.ts";
import { writePrint } from "./print.ts";
import { constantExtents, lengthOf, type Tiled } from "./register-tiles.ts";
import type { Routine } from "./routine.ts";
import { memorySuffix, type Operand, registerType, VECTOR_BYTES } from "./types.ts";
import { Values } from "./values.ts";

export class BodyWriter {
  readonly routine: Routine;
  readonly file: FileScope;
  readonly values: Values;
  readonly memory: Memory;
  /** Spells the comments. */
  readonly #printer = new Printer("opencl");
  readonly #laneVariables = new Map<Variable, readonly Variable[]>();
  #inRegisters: ReadonlySet<Buffer> = new Set();

  constructor(routine: Routine, file: FileScope, mayContract: boolean) {
    this.routine = routine;
    this.file = file;
    this.values = new Values(routine, mayContract);
    this.memory = new Memory(routine, this.values);
  }

  /** Gives a scalar variable its register, which the caller sets. */
  declare(variable: Variable, name = this.routine.name(variable.name)): Operand {
    const register = this.routine.register(name, variable.type);
    this.bind(variable, name, register);
    return register;
  }

  bind(variable: Variable, name: string, register: Operand): void {
    this.#printer.bind(variable, name);
    this.values.bind(variable, register);
  }

  /** Gives a buffer a register for its address, which the caller sets. */
  declareRegion(buffer: Buffer, name: string, region: Omit<Region, "start">): Operand {
    const type: ScalarType = region.space === "shared" ? "i32" : "i64";
    const register = this.routine.register(name, type);
    this.#printer.bindBuffer(buffer, name);
    this.memory.place(buffer, { ...region, start: this.values.contentsOf(register, type) });
    return register;
  }

  write({ body, inRegisters }: Tiled): void {
    this.#inRegisters = inRegisters;
    this.#statements(body);
  }

  /** Does the loads in a scalar expression, and gives what is left to compute. */
  readonly scalar = (expr: Expr): Expr => nth(this.#lanesOf(expr), 0);

  /** The same for any expression, by lane. If it is just a load, that goes to `targets`. */
  #lanesOf(root: Expr, targets?: readonly Operand[]): readonly Expr[] {
    const isInPlace =
      root.kind === "cast" && registerType(root.type) === registerType(root.value.type);
    const direct = isInPlace ? root.value : root;
    return memoize<readonly Expr[]>((expr, recur) => {
      const inLane = (operand: Expr, lane: number): Expr =>
        nth(recur(operand), operand.lanes > 1 ? lane : 0);
      const each = (make: (lane: number) => Expr): Expr[] =>
        Array.from({ length: expr.lanes }, (_, lane) => make(lane));
      switch (expr.kind) {
        case "var":
          return expr.lanes > 1 ? defined(this.#laneVariables.get(expr.variable)).map(ref) : [expr];
        case "load": {
          const indices = expr.indices.map((index) => inLane(index, 0));
          return this.memory.load(
            { ...expr, indices },
            expr.lanes,
            expr === direct ? targets : undefined,
          );
        }
        case "vector":
          return each((lane) => inLane(nth(expr.elements, lane % expr.elements.length), 0));
        case "lane":
          return [inLane(expr.value, expr.index)];
        default:
          return each((lane) => mapOperands(expr, (operand) => inLane(operand, lane)));
      }
    })(root);
  }

  #text(expr: Expr): string {
    return flatten(this.#printer.assigned(expr));
  }

  #statements(block: Block): void {
    const explanations = explanationsOf(block);
    for (const [index, stmt] of block.entries()) {
      this.routine.origin = stmt.origin;
      const why = explanations[index];
      if (why !== undefined) {
        this.routine.comment(why);
      }
      this.#statement(stmt);
    }
  }

  #statement(stmt: Stmt): void {
    switch (stmt.kind) {
      case "let":
        this.#let(stmt);
        break;
      case "for":
        this.#for(stmt);
        break;
      case "if":
        this.#if(stmt);
        break;
      case "allocate":
        this.#allocate(stmt);
        break;
      case "store":
        this.#store(stmt);
        break;
      case "atomic":
        this.#atomic(stmt);
        break;
      case "barrier":
        this.routine.comment(stmt.why);
        this.routine.emit("bar.sync", "0");
        break;
      case "print":
        this.routine.comment("print");
        writePrint(this, stmt.message);
        break;
      case "comment":
        this.routine.blank();
        this.routine.comment(stmt.text);
        break;
      default:
        throw new Error(`a kernel holds a ${stmt.kind}`);
    }
  }

  #let({ variable, value }: Let): void {
    const { routine, values } = this;
    const name = routine.name(variable.name);
    routine.comment(`${name} = ${this.#text(value)}`);
    const isVector = variable.lanes > 1;
    const names = Array.from({ length: variable.lanes }, (_, lane) =>
      isVector ? `${name}$${lane}` : name,
    );
    const variables = isVector ? names.map((each) => newVariable(each, variable.type)) : [variable];
    const targets = names.map((each) => routine.register(each, variable.type));
    for (const [index, lane] of this.#lanesOf(value, targets).entries()) {
      values.define(nth(variables, index), nth(targets, index), lane);
      if (!isVector && variable.type === "i32") {
        this.memory.addresses.define(variable, value.readsMemory ? undefined : lane);
      }
    }
    this.#laneVariables.set(variable, variables);
    this.#printer.bind(variable, name, this.#printer.loose(value));
  }

  #for(stmt: For): void {
    const { routine, values } = this;
    const { variable, step, origin } = stmt;
    const name = routine.name(variable.name);
    const [first, count] = [this.#text(stmt.min), this.#text(stmt.extent)];
    routine.comment(
      `for ${name}: from ${first}, extent ${count}${step > 1 ? `, step ${step}` : ""}`,
    );
    const [min, extent] = [this.scalar(stmt.min), this.scalar(stmt.extent)];
    const counter = this.declare(variable, name);
    const end = this.#loopEnd(name, constantOf(min) === 0 ? extent : add(min, extent));
    values.assign(counter, min);

    const [again, done] = [routine.newLabel(`for_${name}`), routine.newLabel(`after_${name}`)];
    const goesOn = (): Operand => values.operand(lt(values.contentsOf(counter, "i32"), end));
    const mayBeEmpty = values.facts.rangeOf(extent).low <= 0;
    if (mayBeEmpty) {
      routine.emit(`@!${goesOn()} bra`, done);
    }
    routine.place(again);
    values.scoped(() => {
      values.facts.enterLoop(variable, min, extent);
      this.#statements(stmt.body);
      routine.origin = origin;
      routine.comment(`next ${name}`);
      routine.emit("add.s32", counter, counter, `${step}`);
      routine.emit(`@${goesOn()} bra`, again);
    });
    if (mayBeEmpty) {
      routine.place(done);
    }
  }

  /** A copy, since the loop may change a register that the end was read from. */
  #loopEnd(name: string, end: Expr): Expr {
    if (end.kind === "const") {
      return end;
    }
    const register = this.routine.register(`${name}$end`, "i32");
    this.values.assign(register, end);
    return this.values.contentsOf(register, "i32");
  }

  #if(stmt: If): void {
    const { routine, values } = this;
    const { condition, ifTrue, ifFalse, origin } =
      stmt.ifTrue.length > 0
        ? stmt
        : { ...stmt, condition: not(stmt.condition), ifTrue: stmt.ifFalse, ifFalse: [] };
    routine.comment(`if (${this.#text(condition)})`);
    const test = this.scalar(condition);
    const branch = (block: Block, holds: boolean): void => {
      values.scoped(() => {
        values.facts.assume(test, holds);
        this.#statements(block);
      });
      routine.origin = origin;
    };
    const end = routine.newLabel("end_if");
    const otherwise = ifFalse.length > 0 ? routine.newLabel("else") : end;
    routine.emit(`@!${values.operand(test)} bra`, otherwise);
    branch(ifTrue, true);
    if (ifFalse.length > 0) {
      routine.emit("bra", end);
      routine.place(otherwise);
      branch(ifFalse, false);
    }
    routine.place(end);
  }

  #allocate(stmt: Allocate): void {
    const { routine } = this;
    const { buffer, contents, origin } = stmt;
    const name = routine.name(buffer.name);
    const [extents, length] = [constantExtents(stmt), lengthOf(stmt)];
    if (this.#inRegisters.has(buffer)) {
      const registers = Array.from({ length: Math.max(length, 1) }, (_, index) =>
        routine.register(extents.length === 0 ? name : `${name}$${index}`, buffer.type),
      );
      this.#printer.bindBuffer(buffer, name);
      this.memory.place(buffer, { space: "registers", registers, extents });
      return;
    }
    if (stmt.why !== undefined) {
      routine.comment(`${name}: ${stmt.why}`);
    }
    const space = contents ? "global" : stmt.memory === "local" ? "shared" : "local";
    const array = contents
      ? this.file.table(origin, buffer.name, buffer.type, contents)
      : routine.array(space, name, `.align ${VECTOR_BYTES} .${memorySuffix(buffer.type)}`, length);
    const start = this.declareRegion(buffer, name, {
      space,
      extents,
      isConstant: space === "global",
    });
    routine.emit(space === "shared" ? "mov.u32" : "mov.u64", start, array);
  }

  #element({ buffer, indices }: Store | Atomic): string {
    return flatten(this.#printer.element(buffer, indices));
  }

  #store(stmt: Store): void {
    const { routine, values } = this;
    const { indices, value } = stmt;
    const lanes = value.lanes > 1 ? `, ${value.lanes} elements` : "";
    routine.comment(`${this.#element(stmt)}${lanes} = ${this.#text(value)}`);
    const stored = this.#lanesOf(value);
    this.memory.store({ ...stmt, indices: indices.map(this.scalar) }, stored);
    if (stmt.marksFailure !== undefined) {
      routine.comment("A require has failed.");
      const text = this.file.string(stmt.origin, stmt.marksFailure);
      const message = values.temporary("u64", ["mov.u64", text]);
      routine.emit("call", this.file.symbol("fail_require"), `(${message})`);
    }
  }

  #atomic(stmt: Atomic): void {
    const place = this.memory.placeOf(stmt.buffer);
    const plain = withoutAtomicity(stmt);
    if (place.space === "registers" || place.space === "local") {
      this.#store(plain);
    } else {
      this.routine.comment(`atomically: ${this.#element(stmt)} = ${this.#text(plain.value)}`);
      writeAtomic(this, stmt, place);
    }
  }
}
