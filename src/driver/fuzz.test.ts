// A short run of what scripts/fuzz.js does at length.

import { expect, test } from "vitest";
import { fuzz, TARGETS } from "./testing/fuzz/fuzz.ts";

test.each(Object.keys(TARGETS))("damaged input for %s is taken or refused", (target) => {
  const trials = Array.from({ length: 50 }, (_, seed) => fuzz(target, seed));
  expect(trials.filter(({ outcome }) => outcome === "fault")).toEqual([]);
  expect(new Set(trials.map(({ outcome }) => outcome))).toEqual(new Set(["taken", "refused"]));
});
