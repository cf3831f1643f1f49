// Below the panes: a strip of tabs, and the one panel that is open, if any.

import { ChevronDown, Eye } from "lucide-react";
import { type CSSProperties, type ReactElement, Suspense } from "react";
import { closePanel, openPanel, showPane, useLayout } from "../../state/layout.ts";
import { usualDockPercent } from "../arrangement.ts";
import { IconButton, MaximiseButton, moveAmongTabs } from "../Pane.tsx";
import { Waiting } from "./Answer.tsx";
import { DockHandle } from "./DockHandle.tsx";
import { PanelBoundary } from "./PanelBoundary.tsx";
import { type DockPanel, PANELS } from "./panels.ts";

function useOpenPanel(): DockPanel | undefined {
  return useLayout(({ panel }) => PANELS.find(({ title }) => title === panel));
}

function DockTabs({ open }: { readonly open: DockPanel | undefined }): ReactElement {
  return (
    <div role="tablist" aria-label="Panels" onKeyDown={moveAmongTabs}>
      {PANELS.map((panel) => (
        <button
          key={panel.title}
          type="button"
          role="tab"
          title={panel.hint}
          aria-selected={panel === open}
          tabIndex={panel === (open ?? PANELS[0]) ? 0 : -1}
          onClick={() => (panel === open ? closePanel() : openPanel(panel.title))}
        >
          <panel.icon size={14} />
          {panel.title}
        </button>
      ))}
    </div>
  );
}

function HiddenPanes(): ReactElement[] {
  return useLayout((layout) => layout.hidden).map((name) => (
    <button
      key={name}
      type="button"
      className="quiet"
      aria-label={`Show ${name}`}
      onClick={() => showPane(name)}
    >
      <Eye size={14} />
      {name}
    </button>
  ));
}

/** The focus goes back to the panel's tab. */
function close(): void {
  document.querySelector<HTMLElement>(".dock-head [aria-selected=true]")?.focus();
  closePanel();
}

export function Dock(): ReactElement {
  const open = useOpenPanel();
  const isMaximised = useLayout((layout) => layout.maximised === "dock") && open !== undefined;
  const isCovered = useLayout(({ maximised }) => maximised !== undefined && maximised !== "dock");
  const percent = useLayout((layout) => layout.dockPercent ?? usualDockPercent(innerWidth));
  const style = { "--height": `${percent}%` } as CSSProperties;
  return (
    <div
      className="dock"
      style={style}
      data-open={open !== undefined}
      data-maximised={isMaximised}
      inert={isCovered}
    >
      {open && !isMaximised && <DockHandle percent={percent} />}
      <div className="dock-head">
        <DockTabs open={open} />
        <span className="spacer" />
        <HiddenPanes />
        {open && <MaximiseButton name="dock" />}
        {open && <IconButton icon={ChevronDown} label="Close the panel" onClick={close} />}
      </div>
      {open && (
        <div key={open.title} role="tabpanel" aria-label={open.title} className="dock-panel">
          <PanelBoundary>
            <Suspense fallback={<Waiting />}>
              <open.View />
            </Suspense>
          </PanelBoundary>
        </div>
      )}
    </div>
  );
}
