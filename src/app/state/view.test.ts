import * as v from "valibot";
import { expect, test } from "vitest";
import { useStore } from "./store.ts";
import { currentView, restoreView, sharedView, ViewSchema } from "./view.ts";

test.for([
  { zooms: [["a", { left: 0, top: 0, width: 0, height: 1 }]] },
  { paneShares: [["a", [-1, 2]]] },
  { steps: [["a", 0.5]] },
  { elements: { a: [1] } },
  { tuning: { base: [], progress: [] } },
])("the bad pick %j costs no other", (bad) => {
  const { picks } = v.parse(ViewSchema, { picks: { ...bad, pass: "threads" } });
  expect(picks).toEqual({ pass: "threads" });
});

test.for([
  ["f = 1;\ng = f;\ng.tile();", "Data", true],
  ["secret = 1;\n}\n}\n}", "Data", false],
  ["secret = 1;", "Compare", true, false],
  ["secret = 1;", "Tune", false, true],
])("what a link keeps of %j while %s is open", ([text, panel, hasPin, hasTuning = hasPin]) => {
  useStore.setState({ workspace: { language: "cpp", source: "f = 1;\ng = f;\n}" } });
  const tuning = { base: [{ name: "pipeline.cpp", text }], progress: [] };
  const pinned = { language: "cpp", source: text };
  restoreView({ panel, pinned, picks: { tuning } });
  expect(currentView()).toMatchObject({ pinned, picks: { tuning } });
  const shared = sharedView();
  expect([shared.pinned, shared.picks.tuning].map(Boolean)).toEqual([hasPin, hasTuning]);
});
