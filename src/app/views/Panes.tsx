// The four panes, in columns that can be resized, or in one that scrolls on a narrow screen.

import { Fragment, type ReactElement, type SyntheticEvent, useSyncExternalStore } from "react";
import { Group, Panel, Separator, useGroupRef } from "react-resizable-panels";
import { defined } from "../../ir/assert.ts";
import { type PaneName, useLayout } from "../state/layout.ts";
import { arrange, type Column, columnCountFor } from "./arrangement.ts";
import { DifferencePanel } from "./difference/DifferencePanel.tsx";
import { KernelsPane } from "./KernelsPane.tsx";
import { ListingPane } from "./ListingPane.tsx";
import { SourcePane } from "./SourcePane.tsx";

const PANES: Readonly<Record<PaneName, ReactElement>> = {
  Pipeline: <SourcePane />,
  "Loop nest": <ListingPane title="Loop nest" listing="loopNest" />,
  "Host code": <ListingPane title="Host code" listing="host" />,
  Kernels: <KernelsPane />,
};

const MIN_WIDTH = 180;
const MIN_HEIGHT = 36;
/** A pane's head and six lines. */
const CRAMPED_HEIGHT = 140;

function subscribeToResize(onResize: () => void): () => void {
  addEventListener("resize", onResize);
  return () => removeEventListener("resize", onResize);
}

interface Part {
  readonly name: string;
  readonly share: number;
  readonly content: ReactElement;
}

interface SplitProps {
  readonly orientation: "horizontal" | "vertical";
  readonly parts: readonly Part[];
}

function Split({ orientation, parts }: SplitProps): ReactElement {
  const total = parts.reduce((sum, { share }) => sum + share, 0);
  const isRow = orientation === "horizontal";
  const group = useGroupRef();
  /** A cramped pane whose text is being used trades heights with the tallest of its column. */
  const makeRoom = ({ target, currentTarget }: SyntheticEvent<HTMLElement>): void => {
    const isInText = (target as Element).closest(".monaco-editor") !== null;
    if (isRow || !isInText || !group.current || currentTarget.offsetHeight >= CRAMPED_HEIGHT) {
      return;
    }
    const { id } = currentTarget;
    const layout = group.current.getLayout();
    const [tallest, most] = Object.entries(layout).reduce((a, b) => (b[1] > a[1] ? b : a));
    group.current.setLayout({ ...layout, [tallest]: defined(layout[id]), [id]: most });
  };
  return (
    <Group orientation={orientation} groupRef={group}>
      {parts.map(({ name, share, content }, index) => (
        <Fragment key={name}>
          {index > 0 && <Separator aria-label={`Resize ${name}, ${isRow ? "width" : "height"}`} />}
          <Panel
            minSize={isRow ? MIN_WIDTH : MIN_HEIGHT}
            defaultSize={`${(100 * share) / total}%`}
            onPointerUp={makeRoom}
            onKeyUp={makeRoom}
          >
            {content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}

function partOf({ share, panes }: Column, hasDifference: boolean): Part {
  const parts = panes.map((pane) => ({ ...pane, content: PANES[pane.name] }));
  return {
    name: panes.map(({ name }) => name).join(" and "),
    share,
    content: (
      <div className="column">
        <Split orientation="vertical" parts={parts} />
        {hasDifference && <DifferencePanel />}
      </div>
    ),
  };
}

export function Panes(): ReactElement {
  const count = useSyncExternalStore(subscribeToResize, () => columnCountFor(innerWidth));
  const hidden = useLayout((layout) => layout.hidden);
  const columns = arrange(innerWidth, hidden);
  if (count === 1) {
    return (
      <div className="panes stack">
        {columns[0]?.panes.map(({ name }) => (
          <Fragment key={name}>{PANES[name]}</Fragment>
        ))}
        <DifferencePanel />
      </div>
    );
  }
  // The difference opens beside the kernels, so that it takes no room from the text being mended.
  const beside = Math.max(columns.length - 2, 0);
  const parts = columns.map((column, index) => partOf(column, index === beside));
  return (
    <div className="panes">
      <Split key={count} orientation="horizontal" parts={parts} />
    </div>
  );
}
