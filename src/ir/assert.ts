// Failures here mean a bug in the compiler. Users' mistakes are diagnostics.

export function assert(condition: boolean, message: string): asserts condition {
  if (!condition) {
    throw new Error(message);
  }
}

/** Ends an exhaustive switch: a new kind breaks compilation wherever it is unhandled. */
export function unreachable(value: never): never {
  throw new Error(`unhandled case: ${String((value as { kind?: string }).kind ?? value)}`);
}

/** A value that an earlier phase guarantees. */
export function defined<T>(value: T | undefined, what = "a value"): T {
  if (value === undefined) {
    throw new Error(`${what} is missing`);
  }
  return value;
}

/** An element that an earlier phase guarantees. Negative indices count from the end. */
export function nth<T>(items: readonly T[], index: number): T {
  return defined(items[index < 0 ? items.length + index : index], "a list element");
}
