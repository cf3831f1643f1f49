// How the page is arranged, as links and reloads carry it. A view is never a reason to refuse a
// link: a part that this version does not know takes its usual value.

import * as v from "valibot";
import { WorkspaceSchema } from "../../driver/workspace.ts";
import { PANE_NAMES, useLayout } from "./layout.ts";
import { PicksSchema, usePicks } from "./picks.ts";
import { usePinned } from "./pinned.ts";
import { useStore } from "./store.ts";

function lenient<Schema extends v.GenericSchema>(
  schema: Schema,
): v.OptionalSchema<
  v.SchemaWithFallback<v.OptionalSchema<Schema, undefined>, undefined>,
  undefined
> {
  return v.optional(v.fallback(v.optional(schema), undefined));
}

export const ViewSchema = lenient(
  v.object({
    panel: lenient(v.string()),
    hidden: lenient(v.array(v.picklist(PANE_NAMES))),
    maximised: lenient(v.picklist([...PANE_NAMES, "dock"])),
    dockPercent: lenient(v.pipe(v.number(), v.minValue(10), v.maxValue(90))),
    openFile: lenient(v.string()),
    kernelsTab: lenient(v.picklist(["kernels.ptx", "kernels.cl", "WGSL", "Changes"])),
    picks: lenient(PicksSchema),
    pinned: lenient(WorkspaceSchema),
  }),
);

export type View = NonNullable<v.InferOutput<typeof ViewSchema>>;

export function currentView(): View {
  const { panel, hidden, maximised, dockPercent } = useLayout.getState();
  const { openFile, kernelsTab } = useStore.getState();
  const { pinned, awaited } = usePinned.getState();
  return {
    panel,
    hidden: [...hidden],
    maximised,
    dockPercent,
    openFile,
    kernelsTab,
    picks: usePicks.getState(),
    // A link must not give away earlier work that is out of sight.
    pinned: panel === "Compare" ? (awaited ?? pinned?.workspace) : undefined,
  };
}

export function restoreView(view: View): void {
  const usual = { ...useLayout.getInitialState(), ...useStore.getInitialState() };
  const { panel, hidden = usual.hidden, dockPercent = usual.dockPercent } = view;
  const { openFile, kernelsTab = usual.kernelsTab } = view;
  const maximised = hidden.some((name) => name === view.maximised) ? undefined : view.maximised;
  useLayout.setState({ panel, hidden, maximised, dockPercent });
  useStore.setState({ openFile, kernelsTab });
  usePicks.setState(view.picks ?? {}, true);
  if (view.pinned) {
    usePinned.setState({ pinned: undefined, awaited: view.pinned });
  }
}
