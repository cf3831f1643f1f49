// A Device that interprets the text of kernels.ptx, so that tests can run it with no GPU. Threads take
// turns from barrier to barrier, the last one first.

import { allocateElements } from "../../../ir/array.ts";
import { bytesOf } from "../../../ir/type.ts";
import { bytesIn } from "../../../validate/arrays.ts";
import { AddressSpace } from "./address-space.ts";
import { parsePtx } from "./parse.ts";
import { BARRIER, RETURN, stepsOf } from "./steps.ts";

/** CUDA's limit on blocks in y and z, made so small that most grids take several launches. */
const MOST_BLOCKS = 2n;
const NOTE_BYTES = 100;

/** The special registers of every point in a box. */
function pointsOf(name: string, [width, height, depth]: readonly number[]) {
  return Array.from({ length: width * height * depth }, (_, index) => [
    [`%${name}.x`, BigInt(index % width)],
    [`%${name}.y`, BigInt(Math.floor(index / width) % height)],
    [`%${name}.z`, BigInt(Math.floor(index / width / height))],
  ]);
}

/** What a block's threads see, if the grid is launched in parts as host.c does it. */
function inItsPart(routine, block) {
  return block.flatMap(([register, index]) => {
    const axis = register.at(-1);
    const first = axis === "x" ? 0n : index - (index % MOST_BLOCKS);
    const parameter = routine.parameters.findLast((each) => each.includes(`first_block_${axis}`));
    return [
      [register, index - first],
      [parameter, first],
    ];
  });
}

export class PtxInterpreter {
  readonly kind = "simulator";
  readonly name = "the PTX interpreter";
  printed = "";
  readonly #global = new AddressSpace(64);
  readonly #note = this.#global.allocate(NOTE_BYTES + 1);
  readonly #symbols = new Map<string, bigint>();
  readonly #routines = new Map();

  constructor(text: string, { traps = false } = {}) {
    const { routines, globals } = parsePtx(text);
    const settings = new Map([
      ["trap_on_failure", [BigInt(traps)]],
      ["failure_note", [this.#note, this.#note + BigInt(NOTE_BYTES)]],
    ]);
    this.#global.bytesAt(this.#note).fill(0);
    for (const { name, type, bytes, values } of globals) {
      const address = this.#global.allocate(bytes);
      this.#global.write(address, type, settings.get(name) ?? values);
      this.#symbols.set(name, address);
    }
    for (const routine of routines) {
      this.#routines.set(routine.name, { ...routine, steps: stepsOf(routine) });
    }
  }

  /** What a kernel has left for the host before it trapped. */
  get failureNote() {
    return this.#string(this.#note);
  }

  allocate(type, length: number) {
    return { type, length, address: this.#global.allocate(length * bytesOf(type)) };
  }

  write({ address }, elements) {
    this.#global.bytesAt(address).set(bytesIn(elements));
  }

  async read({ type, length, address }) {
    const elements = allocateElements(type, length);
    bytesIn(elements).set(this.#global.bytesAt(address));
    return elements;
  }

  free() {}

  dispose() {}

  /** Calls a `.func`. */
  readonly call = (name: string, args) => {
    if (name === "vprintf") {
      return this.#print(args[0], args[1]);
    }
    const routine = this.#routines.get(name);
    const parameters = routine.parameters.slice(routine.hasResult ? 1 : 0);
    const frame = this.#frame(
      routine,
      parameters.map((each, index) => [each, args[index]]),
    );
    this.#resume(routine, frame);
    return frame.names.get(routine.parameters[0]);
  };

  async launch({ kernel, groups, groupSize, args }) {
    const routine = this.#routines.get(kernel);
    if (String(routine.groupSize) !== String(groupSize)) {
      throw new Error(`${kernel} requires blocks of ${routine.groupSize}`);
    }
    let launchBytes = 0;
    const parameters = args.map((arg, index) => {
      let value = arg.kind === "memory" ? arg.memory.address : arg.value;
      if (arg.kind === "local") {
        value = Math.ceil(launchBytes / 16) * 16;
        launchBytes = value + arg.bytes;
      }
      return [routine.parameters[index], arg.type?.[0] === "f" ? value : BigInt(value)];
    });
    for (const block of pointsOf("ctaid", groups)) {
      this.#runBlock(routine, [...parameters, ...inItsPart(routine, block)], launchBytes);
    }
  }

  #runBlock(routine, given, launchBytes: number) {
    const shared = new AddressSpace(32);
    const arrays = [
      { name: "launch_memory", space: "shared", bytes: launchBytes },
      ...routine.arrays,
    ]
      .filter(({ space }) => space === "shared")
      .map(({ name, bytes }) => [name, shared.allocate(bytes)]);
    const frames = pointsOf("tid", routine.groupSize)
      .map((thread) => this.#frame(routine, [...given, ...arrays, ...thread], shared))
      .reverse();
    for (let signal = BARRIER; signal === BARRIER; ) {
      [signal] = frames.map((frame) => this.#resume(routine, frame));
      if (frames.some(({ next }) => next !== frames[0].next)) {
        throw new Error(`the threads of ${routine.name} wait at different barriers`);
      }
    }
  }

  #frame(routine, given, shared?: AddressSpace) {
    const own = routine.arrays
      .filter(({ space }) => space === "local")
      .map(({ name, bytes }) => [name, this.#global.allocate(bytes)]);
    const spaces = { global: this.#global, local: this.#global, shared };
    return {
      names: new Map([...this.#symbols, ...given, ...own]),
      spaces,
      call: this.call,
      next: 0,
    };
  }

  #resume({ steps, instructions }, frame) {
    try {
      for (;;) {
        const outcome = steps[frame.next++](frame);
        if (outcome === BARRIER || outcome === RETURN) {
          return outcome;
        }
        frame.next = outcome ?? frame.next;
      }
    } catch (error) {
      throw new Error(`${instructions[frame.next - 1].text}: ${error.message}`);
    }
  }

  #string(address: bigint) {
    const bytes = this.#global.bytesAt(address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  #print(format: bigint, values: bigint) {
    let slot = 0n;
    const next = (type) => this.#global.read(values + 8n * slot++, type)[0];
    const conversions = {
      "%%": () => "%",
      "%s": () => this.#string(next("u64")),
      "%f": () => next("f64").toFixed(6),
      "%lld": () => next("s64"),
      "%llu": () => next("u64"),
    };
    this.printed += this.#string(format).replace(/%(ll)?./g, (each) => conversions[each]());
    return slot;
  }
}
