// One definition of a Func with its loops, and the few operations that all loop directives are
// made of. Loops are found by name, and a loop that is made or renamed gets a fresh Variable.

import { nth } from "../../ir/assert.ts";
import { newVariable } from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import { checkLimit } from "../../ir/limits.ts";
import type { Definition } from "../../ir/pipeline.ts";
import {
  type Loop,
  type LoopAlignment,
  type LoopMode,
  OUTERMOST,
  type Split,
  type TailStrategy,
} from "../../ir/schedule.ts";
import type { Span } from "../../ir/source.ts";
import type { Call } from "../call.ts";
import { toExpr } from "../expr/expr-object.ts";
import { toCondition } from "../expr/promote.ts";
import { pureVariables } from "../func/define.ts";
import type { FuncObject, Placement } from "../func/func.ts";
import { requireInvariant } from "../func/rdom.ts";
import { Instance } from "../object.ts";

interface StageOptions {
  failure?: string;
  atomic?: Span;
  allowRaceConditions?: Span;
  computeWith?: Placement;
  alignments?: readonly LoopAlignment[];
  factored?: Definition;
}

export class StageObject extends Instance {
  readonly className = "Stage";
  /** Each specialization is a Stage of its own, with the same definition. */
  readonly specializations: { condition: Expr; stage: StageObject; span: Span }[] = [];
  splits: readonly Split[] = [];
  /** Innermost first. */
  loops: readonly Loop[] = [];
  options: StageOptions = {};
  /** Whether `unscheduled()` has said that it has no directives on purpose. */
  isLeftAlone = false;

  constructor(
    readonly func: FuncObject,
    /** 0 is the pure definition. */
    readonly index: number,
    readonly definition: Definition,
  ) {
    super();
  }

  static of(func: FuncObject, definition: Definition): StageObject {
    const stage = new StageObject(func, func.stages.length, definition);
    const variables = [
      ...definition.domain.map(({ variable }) => variable),
      ...pureVariables(func, definition.args),
      newVariable(OUTERMOST),
    ];
    stage.loops = variables.map((variable) => ({
      variable,
      mode: "serial",
      span: definition.span,
    }));
    return stage;
  }

  get name(): string {
    const { givenName } = this.func;
    return this.index === 0 ? givenName : `${givenName}.update(${this.index - 1})`;
  }

  #copy(func: FuncObject, definition: Definition): StageObject {
    const copy = new StageObject(func, this.index, definition);
    copy.splits = this.splits;
    copy.loops = this.loops;
    copy.options = { ...this.options };
    return copy;
  }

  copyInto(func: FuncObject, change: (definition: Definition) => Definition): StageObject {
    const copy = this.#copy(func, change(this.definition));
    copy.options.factored &&= change(copy.options.factored);
    for (const specialization of this.specializations) {
      copy.specializations.push({
        ...specialization,
        stage: specialization.stage.copyInto(func, change),
      });
    }
    return copy;
  }

  specialize(call: Call): StageObject {
    call.expectCount(1);
    const condition = toCondition(toExpr(call.args[0], call), call);
    requireInvariant(condition, "The condition of specialize", call);
    checkLimit(
      "specializations",
      this.specializations.length + 1,
      call.span,
      `${this.name} has too many versions`,
    );
    const existing = this.specializations.find((other) => equal(other.condition, condition));
    if (existing !== undefined) {
      return existing.stage;
    }
    if (this.options.failure !== undefined) {
      call.refuse(
        "specialize-after-fail",
        `specialize_fail must be the last specialization of ${this.name}.`,
      );
    }
    const stage = this.#copy(this.func, this.definition);
    this.specializations.push({ condition, stage, span: call.span });
    return stage;
  }

  has(name: string): boolean {
    return this.loops.some((loop) => loop.variable.name === name);
  }

  find(name: string, call: Call): Loop {
    const loop = this.loops.find(({ variable }) => variable.name === name);
    if (loop !== undefined) {
      return loop;
    }
    const names = this.loops
      .map(({ variable }) => variable.name)
      .filter((own) => own !== OUTERMOST);
    const others = names.length === 0 ? "It has no loops." : `Its loops are ${names.join(", ")}.`;
    return call.refuse(
      "unknown-loop",
      `${this.name} has no loop over ${name} for ${call.name} to use. ${this.#whyMissing(name)}${others}`,
    );
  }

  #whyMissing(name: string): string {
    const consumed = this.splits.flatMap((split) =>
      split.kind === "fuse" ? [split.inner, split.outer] : [split.old],
    );
    if (consumed.some((variable) => variable.name === name)) {
      return `An earlier directive has replaced ${name}. `;
    }
    if (this.func.variables.some((variable) => variable.name === name)) {
      return `This update does not have ${name} on its left, so it does not loop over it. `;
    }
    const update = this.func.stages.find((stage) => stage.index !== this.index && stage.has(name));
    return update === undefined
      ? ""
      : `${update.name} has one, but each definition is scheduled apart. `;
  }

  /** A Variable for a new loop, whose name may be only that of a loop that it replaces. */
  #fresh(name: string, replaced: readonly Loop[], call: Call): Variable {
    if (this.has(name) && !replaced.some((loop) => loop.variable.name === name)) {
      call.refuse(
        "duplicate-loop",
        `${this.name} already has a loop named ${name}, so ${call.name} cannot make another. Use a new Var.`,
      );
    }
    return newVariable(name);
  }

  /** The directives that have made a loop what it is. */
  #history({ span, earlier = [] }: Loop): Span[] {
    return [...earlier, span].filter((each) => each !== this.definition.span);
  }

  /** Puts loops of the same mode in the place of one. */
  #replace(old: Loop, variables: readonly Variable[], span: Span): void {
    const earlier = this.#history(old);
    const made = variables.map((variable) => ({ variable, mode: old.mode, span, earlier }));
    this.loops = this.loops.flatMap((loop) => (loop === old ? made : [loop]));
  }

  split(
    names: readonly [old: string, outer: string, inner: string],
    factor: Expr,
    tail: TailStrategy,
    call: Call,
  ): void {
    const [oldName, outerName, innerName] = names;
    const old = this.find(oldName, call);
    if (outerName === innerName) {
      call.refuse(
        "duplicate-loop",
        `The outer and the inner loop cannot both be named ${innerName}. Use a new Var for one.`,
      );
    }
    const outer = this.#fresh(outerName, [old], call);
    const inner = this.#fresh(innerName, [old], call);
    const { span } = call;
    this.#addSplit({ kind: "split", old: old.variable, outer, inner, factor, tail, span });
    this.#replace(old, [inner, outer], span);
  }

  #addSplit(split: Split): void {
    this.splits = [...this.splits, split];
    checkLimit("splits", this.splits.length, split.span, `${this.name} has too long a schedule`);
  }

  fuse(innerName: string, outerName: string, fusedName: string, call: Call): void {
    const inner = this.find(innerName, call);
    const outer = this.find(outerName, call);
    if (inner === outer) {
      call.refuse(
        "duplicate-loop",
        `fuse needs two different loops, but it is given ${innerName} twice.`,
      );
    }
    const fused = this.#fresh(fusedName, [inner, outer], call);
    const { span } = call;
    this.#addSplit({ kind: "fuse", inner: inner.variable, outer: outer.variable, fused, span });
    this.#replace(outer, [], span);
    this.#replace(inner, [fused], span);
  }

  rename(oldName: string, newName: string, call: Call): void {
    const old = this.find(oldName, call);
    const renamed = this.#fresh(newName, [old], call);
    this.#addSplit({ kind: "rename", old: old.variable, renamed, span: call.span });
    this.#replace(old, [renamed], call.span);
  }

  /** The named loops, innermost first, share out the places that they hold between them. */
  reorder(names: readonly string[], call: Call): void {
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated !== undefined) {
      call.refuse("duplicate-loop", `${call.name} is given ${repeated} twice.`);
    }
    const moving = names.map((name) => this.find(name, call));
    let next = 0;
    this.loops = this.loops.map((loop) => {
      const placed = moving.includes(loop) ? nth(moving, next++) : loop;
      if (placed === loop) {
        return loop;
      }
      // A loop that has a mode keeps pointing at the directive that gave it.
      return placed.mode === "serial"
        ? { ...placed, span: call.span, earlier: this.#history(placed) }
        : { ...placed, earlier: [...(placed.earlier ?? []), call.span] };
    });
  }

  setMode(name: string, mode: LoopMode, call: Call): void {
    const target = this.find(name, call);
    this.loops = this.loops.map((loop) =>
      loop === target ? { ...loop, mode, span: call.span, earlier: this.#history(loop) } : loop,
    );
  }

  /** A name for a loop that the program does not name itself. */
  spareName(wish: string): string {
    let name = wish;
    for (let suffix = 2; this.has(name) || this.func.session.loopNames.has(name); suffix++) {
      name = `${wish}_${suffix}`;
    }
    return name;
  }
}
