// The math functions for which PTX has no instruction, or only a rough one. They are written in the
// IR, so they go through the same writer as kernels do.

import { newVariable, ref } from "../../../ir/build.ts";
import type { Expr, Intrinsic, Variable } from "../../../ir/expr.ts";
import type { Block, Origin } from "../../../ir/stmt.ts";
import { type ScalarType, typeName } from "../../../ir/type.ts";
import * as exponential from "./exponential.ts";
import { Recipe } from "./recipe.ts";
import * as trigonometric from "./trigonometric.ts";

const FUNCTIONS = { ...exponential, ...trigonometric };

export type LibraryFunction = keyof typeof FUNCTIONS;

export interface LibraryCall {
  readonly name: LibraryFunction;
  readonly type: ScalarType;
  /** Of the first statement that makes it. */
  readonly origin: Origin;
}

export interface Definition {
  readonly summary: string;
  readonly parameters: readonly Variable[];
  readonly body: Block;
  readonly result: Expr;
}

const TWO_PARAMETERS: Readonly<Partial<Record<LibraryFunction, readonly string[]>>> = {
  pow: ["x", "y"],
  atan2: ["y", "x"],
};

export function isLibraryFunction(name: Intrinsic): name is LibraryFunction {
  return name in FUNCTIONS;
}

export function functionName({ name, type }: LibraryCall): string {
  return `${name}_${type}`;
}

export function defineFunction({ name, type, origin }: LibraryCall): Definition {
  const names = TWO_PARAMETERS[name] ?? ["x"];
  const parameters = names.map((each) => newVariable(each, type));
  const recipe = new Recipe(origin);
  const write: (recipe: Recipe, ...args: Expr[]) => Expr = FUNCTIONS[name];
  const result = recipe.let("answer", write(recipe, ...parameters.map(ref)));
  const summary = `${name}(${names.join(", ")}) for ${typeName(type)}, over its whole range.`;
  return { summary, parameters, body: recipe.body, result };
}
