// The module `halide`, and the reading and writing of images.

import type { NumpyArray } from "../numpy/array.ts";
import { asArray } from "../numpy/convert.ts";
import { contiguous } from "../numpy/methods.ts";
import { findAttribute, getAttribute } from "../runtime/attributes.ts";
import { PyModule } from "../runtime/classes.ts";
import { call, type Native, natives } from "../runtime/functions.ts";
import type { PyValue, Runtime, Site } from "../runtime/values.ts";
import { GENERATOR_FUNCTIONS } from "./generators.ts";

/** What the bindings add to Halide's own names. */
class HalideModule extends PyModule {
  constructor(
    members: Map<string, PyValue>,
    private readonly runtime: Runtime,
  ) {
    super("halide", members);
  }

  override attribute(name: string, site: Site): PyValue | undefined {
    return this.members.get(name) ?? findAttribute(this.runtime.halide.root, name, site);
  }

  override attributeNames(): Iterable<string> {
    const { halide } = this.runtime;
    return [...this.members.keys(), ...halide.namesIn(halide.root)];
  }
}

function tool(name: string, args: readonly PyValue[], site: Site): PyValue {
  return call(
    getAttribute(getAttribute(site.runtime.halide.root, "Tools", site), name, site),
    args,
    site,
  );
}

/** Halide's images have their channels first, and those of the package `imageio` have them last. */
export function imageModule(name: string, channels: "first" | "last"): PyModule {
  const rotated = (array: NumpyArray, by: number): NumpyArray =>
    channels === "first" || array.axes.length < 3
      ? array
      : array.view([...array.axes.slice(by), ...array.axes.slice(0, by)]);
  const write: Native = (site, path, image) =>
    tool("save_image", [rotated(asArray(image, site), -1), path], site);
  return new PyModule(
    name,
    natives({
      "imread(uri)": (site, path) =>
        contiguous(rotated(asArray(tool("load_image", [path], site), site), 1), site),
      "imwrite(uri, im)": write,
      "imsave(uri, im)": write,
    }),
  );
}

export function halideModule({ runtime }: Site): PyModule {
  const members = natives(GENERATOR_FUNCTIONS);
  members.set("HalideError", runtime.types.get("HalideError") ?? null);
  members.set("imageio", imageModule("halide.imageio", "first"));
  return new HalideModule(members, runtime);
}
