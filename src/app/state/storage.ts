// The browser's storage, which may be disabled, full, or hold anything at all.

import * as v from "valibot";
import { complain } from "./store.ts";

/** Starts every key. A format that changes takes a new version, and this one is still read. */
export const KEY_PREFIX = "offload-explorer/v1/";

let hasComplained = false;

/** Gives undefined where storage is disabled or full. */
export function tryStorage<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof DOMException) {
      return undefined;
    }
    throw error;
  }
}

export function readStored<Value>(
  storage: Storage,
  key: string,
  schema: v.GenericSchema<unknown, Value>,
): Value | undefined {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), storage.getItem(key));
  return parsed.success ? parsed.output : undefined;
}

export function localKeys(prefix: string): string[] {
  return tryStorage(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix))) ?? [];
}

/** Says whether the value was stored. The first of a run of failures is reported. */
export function storeLocally(key: string, value: object): boolean {
  const isStored =
    tryStorage(() => {
      localStorage.setItem(key, JSON.stringify(value));
      return true;
    }) ?? false;
  if (!isStored && !hasComplained) {
    complain(
      "This browser's storage is full or disabled, so nothing is being saved. To keep your work, make a link to it.",
    );
  }
  hasComplained = !isStored;
  return isStored;
}
