// The page: a bar of actions, the four panes, and the verdict.

import { type ReactElement, useSyncExternalStore } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { setUpMonaco } from "../editor/monaco.ts";
import { DifferencePanel } from "./difference/DifferencePanel.tsx";
import { KernelsPane } from "./KernelsPane.tsx";
import { ListingPane } from "./ListingPane.tsx";
import { Notice } from "./Notice.tsx";
import { SourcePane } from "./SourcePane.tsx";
import { TopBar } from "./TopBar.tsx";
import { VerdictBar } from "./VerdictBar.tsx";

setUpMonaco();

const MIN_PANE = 90;

function subscribeToResize(onResize: () => void): () => void {
  addEventListener("resize", onResize);
  return () => removeEventListener("resize", onResize);
}

/** As many columns as leave room for a readable line of code in each. */
function columnCount(): 1 | 3 | 4 {
  if (innerWidth < 900) {
    return 1;
  }
  return innerWidth < 2200 ? 3 : 4;
}

function Panes(): ReactElement {
  const columns = useSyncExternalStore(subscribeToResize, columnCount);
  const source = <SourcePane />;
  const loopNest = <ListingPane title="Loop nest" listing="loopNest" language="loop-nest" />;
  const host = <ListingPane title="Host code" listing="host" language="cpp" file="host.c" />;
  const kernels = <KernelsPane />;
  if (columns === 1) {
    return (
      <div className="stack">
        {source}
        {loopNest}
        {host}
        {kernels}
        <DifferencePanel />
      </div>
    );
  }
  const isWide = columns === 4;
  const sourceWidth = Math.max(440, innerWidth / (isWide ? 5 : 4));
  // The difference opens beside the kernels, so that it takes no room from the text being mended.
  return (
    <Group key={columns}>
      <Panel minSize={2 * MIN_PANE}>
        <div className="column">
          <Group>
            <Panel
              minSize={MIN_PANE}
              defaultSize={sourceWidth}
              groupResizeBehavior="preserve-pixel-size"
            >
              {source}
            </Panel>
            <Separator aria-label="Resize the source" />
            <Panel minSize={MIN_PANE}>
              <Group orientation={isWide ? "horizontal" : "vertical"}>
                <Panel minSize={MIN_PANE} defaultSize={isWide ? "40%" : 280}>
                  {loopNest}
                </Panel>
                <Separator aria-label="Resize the loops" />
                <Panel minSize={MIN_PANE}>{host}</Panel>
              </Group>
            </Panel>
          </Group>
          <DifferencePanel />
        </div>
      </Panel>
      <Separator aria-label="Resize the device code" />
      <Panel minSize={MIN_PANE} defaultSize={isWide ? "30%" : (innerWidth - sourceWidth) / 2}>
        {kernels}
      </Panel>
    </Group>
  );
}

export function App(): ReactElement {
  return (
    <>
      <TopBar />
      <main>
        <Panes />
      </main>
      <VerdictBar />
      <Notice />
    </>
  );
}
