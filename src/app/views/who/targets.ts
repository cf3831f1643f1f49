// The arrays whose elements can be picked, and who computes each element.

import { type Authorship, NOBODY, type WorkGroup } from "../../../driver/data/authors.ts";
import { type Dataset, isInMemory } from "../../../driver/data/dataset.ts";
import type { Survey } from "../../../driver/data/survey.ts";
import { defined, nth } from "../../../ir/assert.ts";
import { offsetOf } from "../../../validate/arrays.ts";

export interface Target {
  /** No two have the same. */
  readonly label: string;
  readonly dataset: Dataset;
  /** Undefined if no kernel writes it. */
  readonly authorship?: Authorship;
}

export interface Author {
  /** An index into the survey's groups. */
  readonly index: number;
  readonly group: WorkGroup;
  readonly groupSize: readonly number[];
  readonly item: number;
  /** Whether another group of the launch writes the element too. */
  readonly isShared: boolean;
}

/** One for each kernel that writes an array, and one for each array that no kernel writes. */
export function targetsOf({ datasets, authorships }: Survey): Target[] {
  const computed = datasets.filter((dataset) => isInMemory(dataset) && dataset.role !== "input");
  return computed.flatMap((dataset): Target[] => {
    const own = authorships.filter(({ buffer }) => buffer === dataset.name);
    const place = dataset.isKernelResult ? "never written" : "on the host";
    return own.length === 0
      ? [{ label: `${dataset.name}, ${place}`, dataset }]
      : own.map((authorship) => ({
          label: `${dataset.name}, by ${authorship.kernel}`,
          dataset,
          authorship,
        }));
  });
}

/** The last kernel's output, or the nearest thing to it. */
export function usualTarget(targets: readonly Target[]): Target {
  const interest = ({ authorship, dataset: { role } }: Target): number =>
    (authorship ? 3 : 0) + ["scratch", "stored", "output"].indexOf(role);
  return targets.reduce((best, target) => (interest(target) >= interest(best) ? target : best));
}

export function authorAt(
  { groups, launches }: Survey,
  { dataset, authorship }: Target,
  coordinates: readonly number[],
): Author | undefined {
  const offset = offsetOf(dataset.actual.dims, coordinates) ?? -1;
  const index = authorship?.groups[offset] ?? NOBODY;
  if (!authorship || index === NOBODY) {
    return undefined;
  }
  const group = nth(groups, index);
  const { groupSize } = nth(launches, group.launch);
  const isShared = authorship.shared[offset] === 1;
  return { index, group, groupSize, item: defined(authorship.items[offset]), isShared };
}

/** The offsets of the elements that a work-group is the author of, or one work-item of it. */
export function elementsBy({ groups, items }: Authorship, group: number, item?: number): number[] {
  const offsets: number[] = [];
  for (let at = groups.indexOf(group); at >= 0; at = groups.indexOf(group, at + 1)) {
    if (item === undefined || items[at] === item) {
      offsets.push(at);
    }
  }
  return offsets;
}
