// Random legal schedules. Funcs are scheduled from the output backwards, so that each can be placed
// at any loop that is around all of its uses.

import type { RandomFunc, RandomStage } from "./algorithm.ts";
import type { Dice } from "./dice.ts";
import type { Syntax } from "./syntax.ts";

interface Loop {
  readonly func: string;
  readonly name: string;
  mode: "serial" | "parallel" | "vectorize" | "unroll" | "gpu_blocks" | "gpu_threads";
  readonly isReduction: boolean;
  readonly isConstant: boolean;
}

/** Outermost first. */
type Path = readonly Loop[];

/** The directives of one stage, and the loops that they leave, innermost first. */
class StageScheduler {
  readonly directives: string[] = [];
  loops: Loop[];
  readonly #owner: ScheduleWriter;
  readonly #tails: readonly string[];

  constructor(owner: ScheduleWriter, func: string, stage: RandomStage, tails: readonly string[]) {
    const loopOf = (name: string, isReduction: boolean): Loop => ({
      func,
      name,
      mode: "serial",
      isReduction,
      isConstant: false,
    });
    this.#owner = owner;
    this.#tails = tails;
    this.loops = [
      ...stage.reductions.map((name) => loopOf(name, true)),
      ...stage.pure.map((name) => loopOf(name, false)),
    ];
  }

  get pure(): Loop[] {
    return this.loops.filter(
      (loop) => !loop.isReduction && !loop.isConstant && loop.mode === "serial",
    );
  }

  split(loop: Loop, factor: number): [Loop, Loop] {
    const { dice, syntax } = this.#owner;
    const inner = { ...loop, name: this.#owner.variable(loop.isReduction), isConstant: true };
    const outer = { ...loop, name: this.#owner.variable(loop.isReduction) };
    const tail = syntax.name(`TailStrategy::${loop.isReduction ? "Auto" : dice.pick(this.#tails)}`);
    this.directives.push(`split(${loop.name}, ${outer.name}, ${inner.name}, ${factor}, ${tail})`);
    this.loops.splice(this.loops.indexOf(loop), 1, inner, outer);
    return [inner, outer];
  }

  fuse(inner: Loop, outer: Loop): Loop {
    const fused = { ...inner, name: this.#owner.variable(false) };
    this.directives.push(`fuse(${inner.name}, ${outer.name}, ${fused.name})`);
    this.loops = this.loops
      .filter((loop) => loop !== outer)
      .map((loop) => (loop === inner ? fused : loop));
    return fused;
  }

  /** Moves some loops to the outside, in the order given. */
  hoist(outermost: readonly Loop[]): void {
    this.loops = [...this.loops.filter((loop) => !outermost.includes(loop)), ...outermost];
    if (this.loops.length > 1) {
      this.directives.push(`reorder(${this.loops.map((loop) => loop.name).join(", ")})`);
    }
  }

  mark(loops: readonly Loop[], mode: Loop["mode"]): void {
    for (const loop of loops) {
      loop.mode = mode;
      this.directives.push(`${mode}(${loop.name})`);
    }
  }
}

function commonPrefix(paths: readonly Path[]): Path {
  const [first = []] = paths;
  const end = first.findIndex((loop, depth) => paths.some((path) => path[depth] !== loop));
  return end < 0 ? first : first.slice(0, end);
}

export class ScheduleWriter {
  readonly lines: string[] = [];
  readonly dice: Dice;
  readonly syntax: Syntax;
  /** Where each Func is read. */
  readonly #uses = new Map<RandomFunc, Path[]>();
  readonly #gpuPercent: number;
  #variables = 0;
  #recomputed = 0;

  constructor(dice: Dice, syntax: Syntax) {
    this.dice = dice;
    this.syntax = syntax;
    this.#gpuPercent = dice.pick([0, 70, 100, 100]);
  }

  variable(isReduction: boolean): string {
    const name = `v${this.#variables++}`;
    this.lines.push(this.syntax.declare(isReduction ? "RVar" : "Var", name));
    return name;
  }

  schedule(func: RandomFunc, isOutput: boolean): void {
    const uses = this.#uses.get(func) ?? [];
    // Each Func that is recomputed near its uses multiplies the time that a run takes.
    const mayRecompute = this.#recomputed < 2;
    const isInlined =
      !isOutput && mayRecompute && this.dice.chance(func.stages.length === 1 ? 25 : 5);
    const isWrapped = !isInlined && !isOutput && this.dice.chance(10);
    if (isWrapped) {
      this.#place(`${func.name}.in()`, commonPrefix(uses), "compute");
    }
    const around = mayRecompute && !isWrapped ? commonPrefix(uses) : [];
    const site = isInlined || isOutput ? [] : this.#place(func.name, around, "all");
    this.#recomputed = isInlined || site.length > 0 ? this.#recomputed + 1 : 0;
    for (const [index, stage] of func.stages.entries()) {
      const paths = isInlined ? uses : [[...site, ...this.#loops(func, index, site, isOutput)]];
      for (const producer of stage.reads) {
        this.#uses.set(producer, [...(this.#uses.get(producer) ?? []), ...paths]);
      }
    }
  }

  #say(subject: string, directives: readonly string[]): void {
    if (directives.length > 0) {
      this.lines.push(this.syntax.statement([subject, ...directives].join(".")));
    }
  }

  #place(name: string, around: Path, extent: "compute" | "all"): Path {
    const { dice } = this;
    const isBetweenGpuLoops = (loop: Loop, depth: number): boolean =>
      loop.mode.startsWith("gpu") && around[depth + 1]?.mode === loop.mode;
    const depths = [...around.keys()].filter(
      (depth) => !isBetweenGpuLoops(around[depth], depth) || dice.chance(15),
    );
    const depth = depths.length > 0 && dice.chance(75) ? dice.pick(depths) : -1;
    const site = around.slice(0, depth + 1);
    const level = (loop: Loop | undefined, verb: string): string =>
      loop ? `${verb}_at(${loop.func}, ${loop.name})` : `${verb}_root()`;
    const directives = [level(site.at(-1), "compute")];
    const outermost = site.findLastIndex(({ mode }) => mode !== "serial" && mode !== "unroll");
    if (outermost < depth && dice.chance(40)) {
      directives.push(level(site[dice.between(outermost, depth - 1)], "store"));
    }
    if (extent === "all" && dice.chance(15)) {
      directives.push(
        dice.pick(["reorder_storage(y, x)", "align_storage(x, 4)", "align_bounds(x, 2)"]),
      );
    }
    if (site.at(-1)?.mode === "gpu_blocks" && dice.chance(15)) {
      directives.push(`store_in(${this.syntax.name("MemoryType::Register")})`);
    }
    this.#say(name, directives);
    return site;
  }

  #loops(func: RandomFunc, index: number, site: Path, isOutput: boolean): Path {
    const { dice } = this;
    const stage = func.stages[index];
    const overruns = index === 0 ? ["Auto", "Auto", "ShiftInwards"] : [];
    const tails = ["GuardWithIf", ...overruns, ...(isOutput ? [] : ["RoundUp"])];
    if (stage.isSum && site.length === 0 && dice.chance(25)) {
      this.#parallelSum(func, index);
      return [];
    }
    const scheduler = new StageScheduler(this, func.name, stage, tails);
    const depthOf = (mode: Loop["mode"]): number =>
      site.filter((loop) => loop.mode === mode).length;
    const isInVector = depthOf("vectorize") > 0;

    if (!isInVector && dice.chance(45)) {
      this.#innerTile(scheduler);
    }
    const [reduction] = scheduler.loops.filter((loop) => loop.isReduction);
    if (reduction && dice.chance(35)) {
      const [inner, outer] = scheduler.split(reduction, dice.between(2, 4));
      scheduler.mark(dice.chance(50) ? [inner] : [], "unroll");
      scheduler.hoist(stage.isSum && dice.chance(50) ? [outer] : []);
    }
    if (depthOf("gpu_blocks") > 0) {
      if (!isInVector && depthOf("gpu_threads") === 0 && dice.chance(85)) {
        this.#threads(scheduler);
      }
    } else if (
      !isInVector &&
      dice.chance(site.length === 0 ? this.#gpuPercent : this.#gpuPercent / (2 * site.length))
    ) {
      this.#kernel(scheduler, isOutput);
    } else {
      this.#hostLoops(scheduler);
    }
    this.#say(index === 0 ? func.name : `${func.name}.update(${index - 1})`, [
      ...scheduler.directives,
      ...(dice.chance(8) ? ["specialize(input.width() > 20)"] : []),
    ]);
    return scheduler.loops.toReversed();
  }

  /** Runs a sum's outer reduction loop in parallel, with atomics or through `rfactor`. */
  #parallelSum({ name, types, stages }: RandomFunc, index: number): void {
    const [, outer] = stages[index].reductions;
    const mode = this.dice.chance(this.#gpuPercent) ? "gpu_blocks" : "parallel";
    const subject = `${name}.update(${index - 1})`;
    if (types.every((type) => type === "u32" || type === "u64")) {
      this.#say(subject, ["atomic()", `${mode}(${outer})`]);
      return;
    }
    const kept = this.variable(false);
    this.#say(subject, [
      `rfactor(${outer}, ${kept})`,
      "compute_root()",
      "update()",
      `${mode}(${kept})`,
    ]);
  }

  #innerTile(scheduler: StageScheduler): void {
    const { dice } = this;
    for (const [position, loop] of scheduler.pure.entries()) {
      if (dice.chance(65)) {
        const [inner] = scheduler.split(loop, dice.between(2, 4));
        scheduler.mark(
          [inner].filter(() => dice.chance(75)),
          position === 0 && dice.chance(70) ? "vectorize" : "unroll",
        );
      }
    }
    scheduler.hoist(scheduler.pure);
  }

  #threads(scheduler: StageScheduler): void {
    const { dice } = this;
    const chosen = scheduler.pure.filter(() => dice.chance(85));
    const threads = chosen.map((loop) =>
      dice.chance(30) ? scheduler.split(loop, dice.between(2, 8))[0] : loop,
    );
    scheduler.hoist([...threads, ...scheduler.pure.filter((loop) => !threads.includes(loop))]);
    scheduler.mark(threads, "gpu_threads");
  }

  #kernel(scheduler: StageScheduler, isOutput: boolean): void {
    const { dice } = this;
    const { pure } = scheduler;
    const tiled = pure.length === 2 && dice.chance(12) ? [scheduler.fuse(pure[0], pure[1])] : pure;
    const tiles = tiled.map((loop) => scheduler.split(loop, dice.between(2, isOutput ? 7 : 9)));
    const [threads, blocks] = [tiles.map(([inner]) => inner), tiles.map(([, outer]) => outer)];
    const between = scheduler.loops.filter(
      (loop) =>
        loop.mode === "serial" &&
        loop.isConstant &&
        !loop.isReduction &&
        !threads.includes(loop) &&
        dice.chance(50),
    );
    scheduler.hoist([...threads, ...between, ...blocks]);
    scheduler.mark(threads, "gpu_threads");
    scheduler.mark(blocks, "gpu_blocks");
  }

  #hostLoops(scheduler: StageScheduler): void {
    const { dice } = this;
    const outermost = scheduler.pure.at(-1);
    if (!outermost) {
      return;
    }
    const outer = dice.chance(50) ? scheduler.split(outermost, dice.between(2, 7))[1] : outermost;
    if (dice.chance(25)) {
      scheduler.hoist(scheduler.pure.toReversed());
    }
    scheduler.mark(dice.chance(30) ? [outer] : [], "parallel");
  }
}
