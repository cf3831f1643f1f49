// Tells the Halide API which of the source's variables holds an object, since generated code takes
// its names from there.

import { HalideObject } from "../../../halide/value.ts";
import type { Site } from "./machine.ts";
import { Sequence, ValueStorage } from "./memory.ts";
import type { Place } from "./values.ts";

/** The elements of an array or vector are called `name_0`, `name_1` and so on. */
export function labelled(place: Place, name: string, site: Site): Place {
  const value = place.get();
  if (value instanceof HalideObject) {
    place.set(site.machine.halide.label(value, name));
  } else if (value instanceof Sequence && value.storage instanceof ValueStorage) {
    for (const [index, element] of [...value.elements()].entries()) {
      labelled(element, `${name}_${index}`, site);
    }
  }
  return place;
}
