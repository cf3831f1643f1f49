// Which arrays are drawn beside the picked one: those that its work-group touches, and the producers
// and inputs further back that the element depends on.

import { type Dataset, isInMemory } from "../../../driver/data/dataset.ts";
import type { Footprint } from "../../../driver/data/footprint.ts";
import type { GroupTrace } from "../../../driver/data/group-trace.ts";

export interface Card {
  readonly key: string;
  readonly name: string;
  /** Undefined for memory that only the kernel knows, such as a local array. */
  readonly dataset?: Dataset;
  /** An index into the trace's memories, if the group touches it. */
  readonly memory?: number;
}

/** From the inputs to the target. A local array stands in for the Func of its name. */
export function cardsFor(
  target: Dataset,
  datasets: readonly Dataset[],
  footprint: Footprint | undefined,
  trace: GroupTrace | undefined,
): Card[] {
  const memories = trace?.memories ?? [];
  const cardOf = (dataset: Dataset): Card => {
    const { name, role } = dataset;
    const index = memories.findIndex((memory) => memory.name === name && memory.isDataset);
    const memory = index >= 0 && isInMemory(dataset) ? index : undefined;
    return { key: `${role} ${name}`, name, dataset, memory };
  };
  const own = memories.flatMap(({ name, isDataset }, memory) =>
    isDataset ? [] : { key: `${memory} ${name}`, name, memory },
  );
  const isProducer = ({ name, role }: Dataset): boolean =>
    footprint?.has(name) === true &&
    role !== "inlined" &&
    role !== "scratch" &&
    !(role === "fleeting" && own.some((card) => card.name === name));
  const sources = datasets
    .filter((dataset) => dataset !== target)
    .map(cardOf)
    .filter(({ dataset, memory }) => memory !== undefined || (dataset && isProducer(dataset)));
  return [...sources, ...own, cardOf(target)];
}
