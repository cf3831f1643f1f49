// Adds to a shader the parts of our WGSL library that it uses.
//
// The library's files are paragraphs, each of which declares the names that it is found by. A
// paragraph that declares nothing is a comment.

import type { Space } from "../opencl/types.ts";
import atomicWords from "./library/atomic-words.wgsl?raw";
import exponential from "./library/exponential.wgsl?raw";
import float from "./library/float.wgsl?raw";
import int64 from "./library/int64.wgsl?raw";
import launch from "./library/launch.wgsl?raw";
import memory from "./library/memory.wgsl?raw";
import plainWords from "./library/plain-words.wgsl?raw";
import trigonometry from "./library/trigonometry.wgsl?raw";

/** How one address space is held: the WGSL reference to the word at `address`. */
export interface SpaceModel {
  readonly space: Space;
  readonly word: string;
  readonly isAtomic: boolean;
}

const DECLARATION = /^(?:fn|const|var<\w+>) (\w+)/gm;

function accessors({ space, word, isAtomic }: SpaceModel): string {
  const template = `${memory}\n${isAtomic ? atomicWords : plainWords}`;
  return template.replaceAll("SPACE", space).replaceAll("WORD", word);
}

/** The paragraphs that `code` needs, directly or not. `extra` holds more to choose from. */
export function link(
  code: string,
  spaces: readonly SpaceModel[],
  extra: readonly string[],
): string[] {
  const files = [
    ...extra,
    launch,
    ...spaces.map(accessors),
    int64,
    float,
    exponential,
    trigonometry,
  ];
  const paragraphs = files.flatMap((file) => file.trim().split(/\r?\n\r?\n/));
  const byName = new Map(
    paragraphs.flatMap((text) => [...text.matchAll(DECLARATION)].map(([, name]) => [name, text])),
  );
  const needed = new Set([code]);
  for (const text of needed) {
    for (const name of text.replace(/\/\/.*/g, "").match(/(?<![.\w])\w+/g) ?? []) {
      needed.add(byName.get(name) ?? code);
    }
  }
  return paragraphs.filter((text) => needed.has(text));
}
