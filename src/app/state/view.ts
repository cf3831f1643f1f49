// How the page is arranged, as links and reloads carry it. A view is never a reason to refuse a
// link: a part that this version does not know takes its usual value.

import * as v from "valibot";
import { PANE_NAMES, useLayout } from "./layout.ts";
import { useStore } from "./store.ts";

function lenient<Value>(
  schema: v.GenericSchema<Value>,
): v.OptionalSchema<v.GenericSchema<unknown, NoInfer<Value> | undefined>, undefined> {
  return v.optional(v.fallback(v.optional(schema), undefined));
}

export const ViewSchema = lenient(
  v.object({
    panel: lenient(v.string()),
    hidden: lenient(v.array(v.picklist(PANE_NAMES))),
    maximised: lenient(v.picklist([...PANE_NAMES, "dock"])),
    dockPercent: lenient(v.pipe(v.number(), v.minValue(10), v.maxValue(90))),
    openFile: lenient(v.string()),
    kernelsTab: lenient(v.picklist(["kernels.cl", "WGSL", "Changes"])),
  }),
);

export type View = NonNullable<v.InferOutput<typeof ViewSchema>>;

export function currentView(): View {
  const { panel, hidden, maximised, dockPercent } = useLayout.getState();
  const { openFile, kernelsTab } = useStore.getState();
  return { panel, hidden: [...hidden], maximised, dockPercent, openFile, kernelsTab };
}

export function restoreView(view: View): void {
  const usual = { ...useLayout.getInitialState(), ...useStore.getInitialState() };
  const { panel, hidden = usual.hidden, dockPercent = usual.dockPercent } = view;
  const { openFile, kernelsTab = usual.kernelsTab } = view;
  const maximised = hidden.some((name) => name === view.maximised) ? undefined : view.maximised;
  useLayout.setState({ panel, hidden, maximised, dockPercent });
  useStore.setState({ openFile, kernelsTab });
}
