// What the algorithm reads to compute one element, in every Func and input behind it. It does not
// depend on the schedule or on the kernels' text.

import { offsetOf } from "../../validate/arrays.ts";
import { INTERACTIVE_BUDGET } from "../../validate/reference/budget.ts";
import { compileReference } from "../../validate/reference/reference.ts";
import type { Subject } from "../inspect/subject.ts";
import { type Dataset, datasetName } from "./dataset.ts";
import { sceneOf, scheduledOf, survey } from "./survey.ts";

export interface ElementName {
  /** That of a Func's dataset. */
  readonly name: string;
  readonly coordinates: readonly number[];
}

/** The offsets that are read in each dataset, by its name. */
export type Footprint = ReadonlyMap<string, readonly number[]>;

function isUsed({ actual, standings }: Dataset, coordinates: readonly number[]): boolean {
  const offset =
    coordinates.length === actual.dims.length ? offsetOf(actual.dims, coordinates) : undefined;
  return offset !== undefined && standings?.[offset] !== 0;
}

/** Empty for an element that no output depends on, since it may reach outside the inputs. */
export async function footprint(subject: Subject, element: ElementName): Promise<Footprint> {
  const shown = (await survey(subject)).datasets.filter(({ role }) => role !== "scratch");
  const datasets = new Map(shown.map((dataset) => [dataset.name, dataset]));
  const own = datasets.get(element.name);
  const pipeline = subject.once(scheduledOf);
  const func = [...pipeline.funcs.keys()].find(({ name }) => name === own?.func);
  if (!own || !func || !isUsed(own, element.coordinates)) {
    return new Map();
  }

  const reads = new Map<string, Set<number>>();
  const { problem } = subject.once(sceneOf);
  const reference = compileReference(pipeline, problem, INTERACTIVE_BUDGET, (source, index) => {
    const dataset = source === func ? undefined : datasets.get(datasetName(source, index));
    return (
      dataset &&
      ((coordinates) => {
        const offset = offsetOf(dataset.actual.dims, coordinates);
        if (offset !== undefined) {
          reads.set(dataset.name, (reads.get(dataset.name) ?? new Set<number>()).add(offset));
        }
      })
    );
  });
  // A Tuple's elements are evaluated together.
  reference(func, 0)(element.coordinates);
  return new Map([...reads].map(([name, offsets]) => [name, [...offsets]]));
}
