// A Func as the program builds it up: a handle to definitions and a schedule that may still change.
// Capturing a pipeline copies them out.

import { assert } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import type { Buffer, Expr, FuncId, Source, Variable } from "../../ir/expr.ts";
import type { Bound, FuncSchedule, StorageDim } from "../../ir/schedule.ts";
import type { Span } from "../../ir/source.ts";
import type { ScalarType } from "../../ir/type.ts";
import { type Call, counted } from "../call.ts";
import type { OutputBufferObject } from "../data/buffer-parameter.ts";
import { toExpr } from "../expr/expr-object.ts";
import { toCoordinate } from "../expr/promote.ts";
import { Instance } from "../object.ts";
import { HandlersObject } from "../pipeline/handlers.ts";
import type { LoopLevelObject } from "../schedule/loop-level.ts";
import type { StageObject } from "../schedule/stage.ts";
import type { Session } from "../session.ts";
import type { Value } from "../value.ts";
import { FuncRefObject } from "./func-ref.ts";
import { expandPlaceholder } from "./var.ts";

/** What a Func's definition is required to be. Either part may be left open. */
export interface Signature {
  types?: readonly ScalarType[];
  dimensions?: number;
}

/** A level, and the directive that gave it. */
export interface Placement {
  readonly level: LoopLevelObject;
  readonly span: Span;
}

interface FuncScheduleState {
  computeAt?: Placement;
  storeAt?: Placement;
  hoistStorageAt?: Placement;
  memory?: FuncSchedule["memory"];
  bounds: readonly Bound[];
  storage: readonly StorageDim[];
  traceStores?: boolean;
  traceLoads?: boolean;
  traceRealizations?: boolean;
}

/** A Func that `in` or `clone_in` made, and those that are to read it. */
export interface StandIn {
  readonly func: FuncObject;
  readonly consumers: readonly FuncObject[] | "all";
  readonly span: Span;
}

export class FuncObject extends Instance {
  readonly className = "Func";
  readonly stages: StageObject[] = [];
  readonly standIns: StandIn[] = [];
  readonly outputBuffers: OutputBufferObject[] = [];
  readonly estimates = new Map<number, { min: number; extent: number }>();
  readonly handlers = new HandlersObject();
  variables: readonly Variable[] = [];
  schedule: FuncScheduleState = { bounds: [], storage: [] };
  signature: Signature = {};
  /** The first Func whose definition read this one. After that it takes no more updates. */
  firstReader: FuncObject | undefined;
  /** The Func that this one wraps or clones. */
  original: FuncObject | undefined;
  /** Set for the Func of an input, which is read by reading the buffer itself. */
  image: Buffer | undefined;
  /** The name of the Generator's Output that this Func was assigned to. */
  outputName: string | undefined;
  #id: FuncId | undefined;
  #givenName: string | undefined;
  #name: string | undefined;

  /** The fallback names a Func that gets neither a name nor a label. */
  constructor(
    readonly session: Session,
    readonly span: Span,
    name: string | undefined,
    private readonly fallbackName = "f",
  ) {
    super();
    this.#givenName = name;
  }

  /** What the program calls it. Other Funcs may have the same. */
  get givenName(): string {
    return this.#givenName ?? this.fallbackName;
  }

  /** Unique, and fixed from its first use on. */
  get name(): string {
    this.#name ??= this.session.funcNames.claim(this.givenName);
    return this.#name;
  }

  get isDefined(): boolean {
    return this.stages.length > 0;
  }

  get id(): FuncId {
    if (this.#id === undefined) {
      const { types, dimensions } = this.signature;
      assert(
        types !== undefined && dimensions !== undefined,
        "a Func is used before it has a type",
      );
      this.#id = { kind: "func", name: this.name, types, dimensions };
      this.session.funcs.set(this.#id, this);
    }
    return this.#id;
  }

  /** Whether the expression reads this Func. Asking does not fix its name. */
  isReadBy(expr: Expr): boolean {
    return expr.kind === "read" && expr.source === this.#id;
  }

  /** What a read of this Func reads. */
  get source(): Source {
    return this.image ?? this.id;
  }

  requireDefined(call: Call): StageObject {
    return (
      this.stages[0] ??
      call.refuse(
        "undefined-func",
        `${call.name} needs ${this.givenName} to be defined, and it is not yet. Define it first.`,
      )
    );
  }

  /** Reads every element of the Tuple. A declared type lets a Func be read before it is defined. */
  read(args: readonly Expr[], call: Call): Expr[] {
    const { types, dimensions } = this.signature;
    if (types === undefined || dimensions === undefined) {
      return call.refuse(
        "undefined-func",
        `${this.givenName} is read here, but it has no definition yet. Define it before this line.`,
      );
    }
    const coordinates = toCoordinates(args, dimensions, this.givenName, call);
    return types.map((_, element) =>
      build.withSpan(build.read(this.source, coordinates, element), call.span),
    );
  }

  override toFunc(): FuncObject {
    return this;
  }

  override apply(call: Call): Value {
    return new FuncRefObject(this, exprsIn(call), call);
  }

  override label(name: string): Instance {
    if (this.#name === undefined) {
      this.#givenName ??= name;
    }
    return this;
  }

  override toText(): string {
    return this.name;
  }
}

export function exprsIn(call: Call): Expr[] {
  return call.flatArgs().map((arg) => toExpr(arg, call));
}

/** Expands `_`, checks the count and converts to int32. */
export function toCoordinates(
  args: readonly Expr[],
  dimensions: number,
  name: string,
  call: Call,
): Expr[] {
  const expanded = expandPlaceholder(args, Math.max(0, dimensions - args.length + 1), call);
  if (expanded.length !== dimensions) {
    call.refuse(
      "wrong-arity",
      `${name} has ${counted(dimensions, "dimension")}, but it is given ${counted(expanded.length, "coordinate")} here.`,
    );
  }
  return expanded.map((arg, index) => toCoordinate(arg, `Coordinate ${index} of ${name}`, call));
}

export function convertsToFunc(value: Value): boolean {
  return value instanceof Instance && value.toFunc !== undefined;
}

export function toFunc(value: Value, call: Call): FuncObject {
  return (
    (value instanceof Instance ? value.toFunc?.(call) : undefined) ?? call.expected("a Func", value)
  );
}
