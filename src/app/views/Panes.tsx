// The four panes, in columns that can be resized, or in one that scrolls on a narrow screen.

import {
  Fragment,
  type ReactElement,
  type SyntheticEvent,
  useEffect,
  useId,
  useSyncExternalStore,
} from "react";
import {
  Group,
  type Layout,
  type LayoutChangedMeta,
  Panel,
  Separator,
  useGroupRef,
} from "react-resizable-panels";
import { defined, nth } from "../../ir/assert.ts";
import { type PaneName, useLayout } from "../state/layout.ts";
import { usePickAbout } from "../state/picks.ts";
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
/** Less than six lines of text. */
const CRAMPED_HEIGHT = 100;
const ROOMY_PERCENT = 70;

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

function percentsOf(shares: readonly number[]): number[] {
  const total = shares.reduce((sum, share) => sum + share, 0);
  return shares.map((share) => (100 * share) / total);
}

/** The parts have their usual shares until the user resizes them. */
function Split({ orientation, parts }: SplitProps): ReactElement {
  const isRow = orientation === "horizontal";
  const names = parts.map(({ name }) => name);
  // Heights that suit the whole window may leave too few lines above a panel, so each has its own.
  const hasPanel = useLayout(({ panel }) => panel !== undefined);
  const about = isRow
    ? names.join(" beside ")
    : [...names, ...(hasPanel ? ["a panel"] : [])].join(" above ");
  const [picked, pick] = usePickAbout("paneShares", about);
  const percents = percentsOf(
    picked?.length === parts.length ? picked : parts.map(({ share }) => share),
  );
  const id = useId();
  const ids = names.map((name) => `${id}${orientation}-${name.replaceAll(" ", "-")}`);
  const layout = Object.fromEntries(ids.map((each, index) => [each, nth(percents, index)]));

  const group = useGroupRef();
  const wanted = JSON.stringify(layout);
  useEffect(() => {
    const next: Layout = JSON.parse(wanted);
    // A group learns of a part that came or went a little later, and then takes `defaultLayout`.
    if (`${Object.keys(group.current?.getLayout() ?? {})}` === `${Object.keys(next)}`) {
      group.current?.setLayout(next);
    }
  }, [group, wanted]);

  const keep = (resized: Layout, { isUserInteraction }: LayoutChangedMeta): void => {
    if (isUserInteraction) {
      pick(ids.map((each) => defined(resized[each])));
    }
  };
  /** A pane whose cramped text is being used takes most of its column. */
  const makeRoom = ({ target, currentTarget }: SyntheticEvent<HTMLElement>): void => {
    const text = (target as Element).closest(".monaco-editor");
    const own = ids.indexOf(currentTarget.id);
    if (
      !isRow &&
      text &&
      text.clientHeight < CRAMPED_HEIGHT &&
      nth(percents, own) < ROOMY_PERCENT
    ) {
      const rest = (100 - ROOMY_PERCENT) / (ids.length - 1);
      pick(ids.map((_, index) => (index === own ? ROOMY_PERCENT : rest)));
    }
  };
  return (
    <Group orientation={orientation} groupRef={group} defaultLayout={layout} onLayoutChanged={keep}>
      {parts.map(({ name, content }, index) => (
        <Fragment key={name}>
          {index > 0 && <Separator aria-label={`Resize ${name}, ${isRow ? "width" : "height"}`} />}
          <Panel
            id={ids[index]}
            minSize={isRow ? MIN_WIDTH : MIN_HEIGHT}
            defaultSize={`${nth(percentsOf(parts.map(({ share }) => share)), index)}%`}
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
  const hasPanel = useLayout((layout) => layout.panel !== undefined);
  const columns = arrange(innerWidth, hidden, hasPanel);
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
