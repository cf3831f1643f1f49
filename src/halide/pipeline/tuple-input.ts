// An `Input<Func>` whose values are Tuples. Its caller passes one buffer for each element, named
// `name_0`, `name_1` and so on.

import { read, ref } from "../../ir/build.ts";
import type { ScalarType } from "../../ir/type.ts";
import type { Call } from "../call.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { lambda } from "../func/define.ts";
import type { FuncObject } from "../func/func.ts";
import { implicitVariables } from "../func/var.ts";
import { Instance } from "../object.ts";
import type { Value } from "../value.ts";

export class TupleInputObject extends Instance {
  readonly className = "Input";
  readonly images: readonly ImageParamObject[];
  /** What another Generator passed for this Input. */
  argument: Value;
  #func: FuncObject | undefined;

  constructor(
    readonly name: string,
    types: readonly ScalarType[],
    dimensions: number | undefined,
    private readonly site: Call,
  ) {
    super();
    this.images = types.map((type, index) =>
      Object.assign(new ImageParamObject(site, `${name}_${index}`), { type, dimensions }),
    );
  }

  override unwrap(): Value {
    this.#func ??= this.argument === undefined ? this.#readImages() : undefined;
    return this.argument ?? this.#func;
  }

  #readImages(): FuncObject {
    const buffers = this.images.map((image) => image.buffer(this.site));
    const args = implicitVariables(buffers[0]?.dims.length ?? 0, this.site.session).map(ref);
    const values = buffers.map((buffer) => read(buffer, args));
    return lambda(this.name, args, values, this.site);
  }
}
