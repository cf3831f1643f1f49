// A random pipeline with a random legal schedule, at an awkward size. A seed always gives the same.

import { AlgorithmWriter } from "./algorithm.ts";
import { Dice } from "./dice.ts";
import { ScheduleWriter } from "./schedule.ts";
import { CPP, PYTHON } from "./syntax.ts";

export interface RandomProgram {
  /** Defines `out` from `input`. */
  readonly algorithm: string;
  readonly schedule: string;
  readonly inputExtents: readonly number[];
  /** Larger than any tile that shifts inwards. */
  readonly outputExtents: readonly number[];
}

export function randomProgram(seed: number, language: "cpp" | "python"): RandomProgram {
  const dice = new Dice(seed);
  const syntax = language === "cpp" ? CPP : PYTHON;
  const algorithm = new AlgorithmWriter(dice, syntax);
  const count = dice.between(1, 5);
  for (let index = 1; index <= count; index++) {
    algorithm.addFunc(index === count ? "out" : `f${index}`);
  }
  const schedule = new ScheduleWriter(dice, syntax);
  for (const func of algorithm.funcs.toReversed()) {
    schedule.schedule(func, func.name === "out");
  }
  // Some inputs hold whole interior tiles, and have rows that suit aligned vectors.
  const isRoomy = seed % 2 === 1;
  const row = (least: number, most: number): number =>
    isRoomy ? 4 * dice.between(8, 11) : dice.between(least, most);
  return {
    algorithm: `${algorithm.lines.join("\n")}\n`,
    schedule: `${schedule.lines.join("\n")}\n`,
    inputExtents: [row(2, 40), row(2, 30)],
    outputExtents: [row(29, 43), dice.between(29, 37)],
  };
}
