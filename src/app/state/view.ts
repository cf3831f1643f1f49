// How the page is arranged, as links and reloads carry it. A view is never a reason to refuse a
// link: a part that this version does not know takes its usual value.

import * as v from "valibot";
import { WorkspaceSchema } from "../../driver/workspace.ts";
import { PANE_NAMES, useLayout } from "./layout.ts";
import { lenient, lenientObject } from "./lenient.ts";
import { isMostlyIn } from "./likeness.ts";
import { PicksSchema, usePicks } from "./picks.ts";
import { usePinned } from "./pinned.ts";
import { useStore } from "./store.ts";

export const ViewSchema = lenient(
  lenientObject({
    panel: v.string(),
    hidden: v.array(v.picklist(PANE_NAMES)),
    maximised: v.picklist([...PANE_NAMES, "dock"]),
    dockPercent: v.pipe(v.number(), v.minValue(10), v.maxValue(90)),
    openFile: v.string(),
    kernelsTab: v.picklist(["kernels.ptx", "kernels.cl", "WGSL", "Changes"]),
    picks: PicksSchema,
    pinned: WorkspaceSchema,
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
    pinned: awaited ?? pinned?.workspace,
  };
}

/** A link must not give away another program, which a closed panel still holds. */
export function sharedView(): View {
  const view = currentView();
  const { panel, pinned, picks } = view;
  const { source } = useStore.getState().workspace;
  const isShared = (title: string, text = ""): boolean =>
    panel === title || isMostlyIn(text, source);
  const tuning = isShared("Tune", picks?.tuning?.base[0]?.text) ? picks?.tuning : undefined;
  return {
    ...view,
    picks: { ...picks, tuning },
    pinned: isShared("Compare", pinned?.source) ? pinned : undefined,
  };
}

export function restoreView(view: View): void {
  const usual = { ...useLayout.getInitialState(), ...useStore.getInitialState() };
  const { panel, hidden = usual.hidden, dockPercent } = view;
  const { openFile, kernelsTab = usual.kernelsTab } = view;
  const maximised = hidden.some((name) => name === view.maximised) ? undefined : view.maximised;
  useLayout.setState({ panel, hidden, maximised, dockPercent });
  useStore.setState({ openFile, kernelsTab });
  usePicks.setState(view.picks ?? {}, true);
  if (view.pinned) {
    usePinned.setState({ pinned: undefined, awaited: view.pinned });
  }
}
