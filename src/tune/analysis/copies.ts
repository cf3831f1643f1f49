// Puts a wrapper between an input and each Func that could gain from staging it: one that reads it
// across its rows, or in a reduction. A plan that leaves the wrapper inline never writes it.

import { nth } from "../../ir/assert.ts";
import { newVariable, read, ref } from "../../ir/build.ts";
import type { Buffer, FuncId, Read } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import { uses } from "../../ir/traverse.ts";
import { readsOf, withFuncs } from "../../lower/algorithm/graph.ts";
import { withRedirections } from "../../lower/algorithm/redirect.ts";
import type { Names } from "../source/names.ts";

export interface Copy {
  readonly image: Buffer;
  readonly reader: FuncId;
}

function imagesWorthStaging(func: Func): Set<Buffer> {
  const [innermost] = func.variables;
  const isTransposed = ({ args }: Read): boolean =>
    innermost !== undefined && args.findIndex((arg) => uses(arg, innermost)) > 0;
  const reads = func.stages.flatMap(({ definition }) =>
    readsOf(definition).filter((one) => definition.domain.length > 0 || isTransposed(one)),
  );
  return new Set(reads.flatMap(({ source }) => (source.kind === "buffer" ? source : [])));
}

function wrapperOf(image: Buffer, reader: Func): Func {
  const variables = image.dims.map((_, dimension) => newVariable(`_${dimension}`));
  const args = variables.map(ref);
  const { span } = nth(reader.stages, 0).definition;
  const definition = { args, values: [read(image, args)], domain: [], predicates: [], span };
  return {
    id: { kind: "func", name: `${image.name}_tile`, types: [image.type], dimensions: args.length },
    variables,
    stages: [{ definition, schedule: { splits: [], loops: [], specializations: [] } }],
    schedule: { bounds: [], storage: [] },
  };
}

export function withCopies(
  bare: Pipeline,
  names: Names,
): { pipeline: Pipeline; copies: ReadonlyMap<FuncId, Copy> } {
  // Halide allows a Func only one wrapper for each reader, and the source has kept some of its own.
  const readers = bare.redirections.length > 0 ? [] : [...bare.funcs.values()];
  const wrappers = readers
    .filter(({ id }) => names.funcs.has(id))
    .flatMap((reader) =>
      [...imagesWorthStaging(reader)]
        .filter((image) => names.images.has(image))
        .map((image) => ({ image, reader: reader.id, func: wrapperOf(image, reader) })),
    );
  const redirections = wrappers.map(({ image, reader, func }) => ({
    from: image,
    to: func.id,
    consumers: [reader],
    span: bare.span,
  }));
  const all = withFuncs(bare, [...bare.funcs.values(), ...wrappers.map(({ func }) => func)]);
  return {
    pipeline: withRedirections({ ...all, redirections }),
    copies: new Map(wrappers.map(({ func, ...copy }) => [func.id, copy])),
  };
}
