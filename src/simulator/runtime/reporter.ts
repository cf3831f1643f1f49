// Turns what goes wrong in a running kernel into findings: the first of each kind at each place.
//
// An undefined value is not yet a fault. A tile that is rounded up may load elements that nothing
// wrote, and store what it makes of them where nothing reads. So the event is only remembered, as
// a taint, and is reported if the value reaches something that matters.

import { nth } from "../../ir/assert.ts";
import type { ImageDims } from "../../opencl/device.ts";
import { innermostElement, sizeOf } from "../../opencl/types.ts";
import {
  type Access,
  describeWorkItem,
  type Element,
  errorOf,
  type Finding,
  Halted,
  type WorkItem,
} from "../findings.ts";
import type { Machine } from "./machine.ts";
import { CLEAN, type Layout, type Region, type Taint } from "./region.ts";

export type Action = "read" | "write" | "atomic";

/** Where an undefined value came from. */
interface Source {
  readonly code: "uninitialized-read" | "division-by-zero";
  readonly site: number;
  readonly stamp: number;
  /** What was read: a variable's name, or a place in memory. */
  readonly what?: string | Layout;
  readonly offset: number;
}

const VERBS: Readonly<Record<Action, string>> = {
  read: "reads",
  write: "writes",
  atomic: "atomically updates",
};

const MAX_FINDINGS = 20;
/** Past this many, a new source borrows the identity of the last one at its site. */
const MAX_SOURCES = 1 << 18;

function elementSize({ type }: Layout): number {
  return sizeOf(innermostElement(type)) || 1;
}

function elementAt(layout: Layout, offset: number): Element {
  return { memory: layout.name, index: Math.floor(offset / elementSize(layout)) };
}

function pixelAt(dims: ImageDims, index: number): number[] {
  return dims.map(({ stride }) => {
    const outer = dims.map((dim) => dim.stride).filter((other) => other > stride);
    const rest = outer.toSorted((a, b) => b - a).reduce((left, other) => left % other, index);
    return Math.floor(rest / stride);
  });
}

/** Such as `tile[3][5]`, or `input at (5, 3)` for an image. */
function describeElement(layout: Layout, offset: number): string {
  if (layout.imageDims !== undefined) {
    const { index } = elementAt(layout, offset);
    return `${layout.name} at (${pixelAt(layout.imageDims, index).join(", ")})`;
  }
  let text = layout.name;
  let rest = offset;
  for (let { type } = layout; type.kind === "array"; type = type.element) {
    const stride = sizeOf(type.element) || 1;
    const index = Math.floor(rest / stride);
    text += `[${index}]`;
    rest -= index * stride;
  }
  return text;
}

function subject(workItem: WorkItem): string {
  return describeWorkItem(workItem).replace("w", "W");
}

export class Reporter {
  readonly findings: Finding[] = [];
  readonly #machine: Machine;
  readonly #seen = new Set<string>();
  readonly #sources: Source[] = [];
  readonly #lastTaints = new Map<number, Taint>();

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  badAddress(
    action: Action,
    region: Region,
    offset: number,
    size: number,
    site: number,
    through: Taint,
  ): void {
    if (through !== CLEAN) {
      this.matters(through, site, "uses it in an address here");
    }
    const { layout } = region;
    if (offset >= 0 && offset + size <= region.size) {
      this.misaligned(region, offset, size, site);
    } else if (region === this.#machine.nowhere) {
      this.#report("out-of-bounds", site, `${VERBS[action]} through a null or invalid pointer.`);
    } else if (this.#isNew("out-of-bounds", site)) {
      const count = Math.floor(layout.size / elementSize(layout));
      const bounds = `the ${count} ${count === 1 ? "element" : "elements"} of that ${layout.space} memory`;
      const at = Math.max(offset, Math.min(offset + size - 1, offset < 0 ? offset : region.size));
      const deed = `${VERBS[action]} ${describeElement(layout, at)}, outside ${bounds}.`;
      this.findings.push({
        ...this.#finding("out-of-bounds", site, deed),
        element: elementAt(layout, at),
      });
    }
  }

  misaligned({ layout }: Region, offset: number, alignment: number, site: number): void {
    const deed = `accesses byte ${offset} of ${layout.name} as a type that must start at a multiple of ${alignment}.`;
    this.#report("misaligned-access", site, deed, elementAt(layout, offset));
  }

  /** What a built-in reports. Each conversion of the format stands for one of the values. */
  fault(code: Finding["code"], site: number, format: string, values: unknown[]): void {
    this.#report(
      code,
      site,
      format.replace(/%[ds]/g, () => String(values.shift())),
    );
  }

  /** An index that leaves an inner array, though perhaps not the variable around it. */
  overrun({ layout }: Region, offset: number, index: number, length: number, site: number): void {
    const deed = `uses the index ${index} in a part of ${layout.name} that has ${length} elements.`;
    this.#report("out-of-bounds", site, deed, elementAt(layout, offset));
  }

  race(
    action: Action,
    layout: Layout,
    offset: number,
    site: number,
    rival: { action: Action; stamp: number; site: number },
  ): void {
    if (!this.#isNew("data-race", site, rival.site)) {
      return;
    }
    const machine = this.#machine;
    const other = machine.accessAt(layout.space, rival.stamp, rival.site);
    const name = describeElement(layout, offset);
    const isOtherGroup = machine.clockOf(layout.space)?.isOfOtherGroup(rival.stamp);
    const why = isOtherGroup
      ? "Nothing can order two work-groups of one launch."
      : `No barrier with CLK_${layout.space.toUpperCase()}_MEM_FENCE lies between them.`;
    const how = action === "write" && rival.action === "write" ? " with another value" : "";
    const deed = `${VERBS[action]} ${name}, which ${describeWorkItem(other.workItem)} ${VERBS[rival.action]}${how}. ${why}`;
    this.findings.push({
      ...this.#finding("data-race", site, deed),
      element: elementAt(layout, offset),
      other: {
        ...other,
        message: `${subject(other.workItem)} ${VERBS[rival.action]} ${name} here.`,
      },
    });
  }

  readUnwritten(site: number, what: string | Layout, offset = 0): Taint {
    return this.#taint("uninitialized-read", site, what, offset);
  }

  dividedByZero(site: number): Taint {
    return this.#taint("division-by-zero", site, undefined, 0);
  }

  /** The running work-item does something that an undefined value must not decide. */
  matters(taint: Taint, site: number, deed: string): void {
    this.#blame(taint, () => ({ access: this.#machine.accessHere(site), deed }));
  }

  checkOutput(region: Region): void {
    region.forEachTainted((offset, taint) => {
      this.#blame(taint, () => {
        const deed = `stores what comes of it in the output ${describeElement(region.layout, offset)} here`;
        const access = this.#machine.writerOf(region, offset);
        return access && { access, deed };
      });
    });
  }

  /** The running work-item waits at a barrier. The other has finished, or waits elsewhere. */
  diverge(site: number, otherItem: WorkItem, otherSite: number | undefined): never {
    const other = describeWorkItem(otherItem);
    const elsewhere =
      otherSite === site ? "reaches it in another iteration or call" : "waits at another";
    const what = otherSite === undefined ? "has finished the kernel" : elsewhere;
    const deed = `waits at this barrier, but ${other} ${what}. A whole group must reach each barrier together.`;
    const finding = this.#finding("divergent-barrier", site, deed);
    if (otherSite === undefined || otherSite === site) {
      this.#halt(finding);
    }
    const span = this.#machine.spanOf(otherSite);
    const message = `${subject(otherItem)} waits here.`;
    this.#halt({ ...finding, other: { workItem: otherItem, span, message } });
  }

  runaway(site: number, stamp: number, iterations: number): never {
    const access = this.#machine.accessAt("global", stamp, site);
    const message = `${subject(access.workItem)} is still in this loop after ${iterations} iterations, so it may never end.`;
    this.#halt({ code: "runaway-loop", message, ...access });
  }

  #halt(finding: Finding): never {
    this.findings.push(finding);
    throw new Halted(errorOf(finding));
  }

  #taint(code: Source["code"], site: number, what: Source["what"], offset: number): Taint {
    const last = this.#lastTaints.get(site);
    if (last !== undefined && this.#sources.length >= MAX_SOURCES) {
      return last;
    }
    const stamp = this.#machine.globalClock.now;
    const taint = this.#sources.push({ code, site, stamp, what, offset });
    this.#lastTaints.set(site, taint);
    return taint;
  }

  #blame(taint: Taint, describeUse: () => { access: Access; deed: string } | undefined): void {
    const { code, site, stamp, what, offset } = nth(this.#sources, taint - 1);
    if (!this.#isNew(code, site)) {
      return;
    }
    const access = this.#machine.accessAt("global", stamp, site);
    const name = typeof what === "object" ? describeElement(what, offset) : what;
    const deed =
      name === undefined ? "divides by zero" : `reads ${name} before anything is written there`;
    const use = describeUse();
    this.findings.push({
      code,
      message: `${subject(access.workItem)} ${deed}, and the undefined value is used.`,
      ...access,
      element: typeof what === "object" ? elementAt(what, offset) : undefined,
      other: use && { ...use.access, message: `${subject(use.access.workItem)} ${use.deed}.` },
    });
  }

  #report(code: Finding["code"], site: number, deed: string, element?: Element): void {
    if (this.#isNew(code, site)) {
      this.findings.push({ ...this.#finding(code, site, deed), element });
    }
  }

  #finding(code: Finding["code"], site: number, deed: string): Finding {
    const access = this.#machine.accessHere(site);
    return { code, message: `${subject(access.workItem)} ${deed}`, ...access };
  }

  #isNew(code: Finding["code"], site: number, otherSite = site): boolean {
    const key = `${code} ${Math.min(site, otherSite)} ${Math.max(site, otherSite)}`;
    if (this.findings.length >= MAX_FINDINGS || this.#seen.has(key)) {
      return false;
    }
    this.#seen.add(key);
    return true;
  }
}
