// The layouts of memory that the pipeline is given: the caller's buffers and embedded tables.

import { nth } from "../../ir/assert.ts";
import { int, newVariable, ref, sub } from "../../ir/build.ts";
import type { Expr, Source, Variable } from "../../ir/expr.ts";
import type { BufferArgument, Pipeline, Table } from "../../ir/pipeline.ts";
import type { Block, Side, Stmt } from "../../ir/stmt.ts";
import type { LayoutVariable } from "../program.ts";
import { accessesOf, letStmt } from "../statements.ts";
import { type ImageChooser, textureOf } from "./images.ts";
import { dot, type Layout } from "./layout.ts";

export interface GivenStorage {
  readonly layouts: Map<Source, Layout>;
  readonly variables: Map<Variable, LayoutVariable>;
  readonly setup: Block;
}

function tableLayout({ buffer, array }: Table): Layout {
  const dims = array.dims.toReversed();
  const strides = dims.map(({ stride }) => int(stride));
  const indices = (args: readonly Expr[]): Expr[] => [
    dot(
      args.toReversed().map((arg, axis) => sub(arg, nth(dims, axis).min)),
      strides,
    ),
  ];
  return { buffers: [buffer], indices };
}

export function givenStorage(pipeline: Pipeline, body: Block, chooser: ImageChooser): GivenStorage {
  const { inputs, outputs, tables, span } = pipeline;
  const origin = { span };
  const layouts = new Map<Source, Layout>();
  const variables = new Map<Variable, LayoutVariable>();
  const setup: Stmt[] = [];

  const indexer = ({
    buffer,
    constraints,
  }: BufferArgument): ((args: readonly Expr[], side: Side) => Expr[]) => {
    const dims = buffer.dims.toReversed();
    const strides = constraints
      .toReversed()
      .map(({ stride }, axis) => (stride?.kind === "const" ? stride : ref(nth(dims, axis).stride)));
    const hostOffset = sub(
      int(0),
      dot(
        dims.map(({ min }) => ref(min)),
        strides,
      ),
    );
    const offsets = {
      host: newVariable(`${buffer.name}_offset`),
      device: newVariable(`${buffer.name}_offset`),
    };
    setup.push(letStmt(origin, offsets.host, hostOffset));
    variables.set(offsets.device, { buffer, hostOffset });
    for (const field of ["stride", "min", "extent"] as const) {
      for (const dim of buffer.dims) {
        variables.set(dim[field], { buffer });
      }
    }
    return (args, side) =>
      side === "device" && chooser.images.has(buffer)
        ? args.toReversed().map((arg, axis) => sub(arg, ref(nth(dims, axis).min)))
        : [dot(args.toReversed(), strides, ref(offsets[side]))];
  };
  const add = (source: Source, args: readonly BufferArgument[]): void => {
    const buffers = args.map(({ buffer }) => buffer);
    for (const { buffer, texture } of args) {
      const asked = texture ?? (source.kind === "func" ? textureOf(pipeline, source) : undefined);
      chooser.consider(buffer, { source, rank: buffer.dims.length, asked });
    }
    const indexers = args.map(indexer);
    layouts.set(source, {
      buffers,
      indices: (site, element, side) => nth(indexers, element)(site, side),
    });
  };

  for (const input of inputs) {
    if (input.kind === "buffer") {
      add(input.buffer, [input]);
    }
  }
  for (const { func, buffers } of outputs) {
    add(func, buffers);
  }
  const used = tables.length > 0 ? accessesOf(body).reads : undefined;
  for (const table of tables.filter(({ buffer }) => used?.has(buffer))) {
    const { buffer, array } = table;
    layouts.set(buffer, tableLayout(table));
    setup.push({
      kind: "allocate",
      origin,
      buffer,
      memory: "host",
      extents: [int(array.elements.length)],
      contents: array.elements,
    });
  }
  return { layouts, variables, setup };
}
