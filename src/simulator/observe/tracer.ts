// Records every access that one work-group makes to memory that is not private.

import type { Span } from "../../ir/source.ts";
import type { Space } from "../../opencl/types.ts";
import type { Element, WorkItem } from "../findings.ts";
import type { Region } from "../runtime/region.ts";
import { type Action, elementAt } from "../runtime/reporter.ts";
import type { AccessSite, Observer } from "./observer.ts";

export interface TracedAccess {
  /** The work-item's place in its group, with x fastest. */
  readonly item: number;
  /** How many barriers lie behind it. */
  readonly phase: number;
  /** Accesses with the same span and step are the same iteration and call. */
  readonly step: number;
  readonly span: Span;
  readonly action: Action;
  readonly space: Space;
  /** The first element, and the bytes from its start. */
  readonly element: Element;
  readonly size: number;
}

export class Tracer implements Observer {
  readonly accesses: TracedAccess[] = [];
  readonly #wanted: Pick<WorkItem, "launch" | "group">;
  #running: Pick<TracedAccess, "item" | "phase"> | undefined;

  constructor(wanted: Pick<WorkItem, "launch" | "group">) {
    this.#wanted = wanted;
  }

  resume({ launch, group }: WorkItem, item: number, phase: number): void {
    const wanted = this.#wanted;
    const isWanted = launch === wanted.launch && group.every((id, d) => id === wanted.group[d]);
    this.#running = isWanted ? { item, phase } : undefined;
  }

  access(site: AccessSite, step: number, { layout }: Region, offset: number): void {
    if (this.#running !== undefined) {
      const element = elementAt(layout, offset);
      this.accesses.push({ ...this.#running, ...site, step, space: layout.space, element });
    }
  }

  branch(): void {}

  endLaunch(): void {}
}
