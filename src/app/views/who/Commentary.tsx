// Says in words who computes the picked element, or what the group does at a step.

import type { ReactElement } from "react";
import { locatorOf } from "../../../driver/data/axes.ts";
import type { AccessStep, GroupTrace, Quote } from "../../../driver/data/group-trace.ts";
import { counted, lanesOf, warpCost } from "../../../driver/data/playback.ts";
import { KERNELS_FILE } from "../../../driver/report.ts";
import { defined, nth } from "../../../ir/assert.ts";
import { describeWorkItem } from "../../../simulator/findings.ts";
import { WARP_SIZE } from "../../../simulator/observe/warps.ts";
import { denseShape } from "../../../validate/problem/shapes.ts";
import { useFollowedLine } from "../../state/focus.ts";
import { revealInKernels } from "../../state/kernels.ts";
import { useKernelLinks } from "../../state/linked.ts";
import { MARKS } from "./marks.tsx";
import type { Author, Target } from "./targets.ts";
import { WarpDiagram } from "./WarpDiagram.tsx";

const VERBS = { read: "read", write: "write", atomic: "atomically update" };

function nameOf({ group, groupSize }: Author, item: number): string {
  return describeWorkItem({ ...group, local: defined(locatorOf(denseShape(groupSize))(item)) });
}

function Legend({ hasGroup }: { readonly hasGroup: boolean }): ReactElement {
  return (
    <ul className="legend">
      {MARKS.filter(({ mark }) => hasGroup || mark === "needed").map(({ mark, meaning }) => (
        <li key={mark} data-mark={mark}>
          {meaning}
        </li>
      ))}
    </ul>
  );
}

interface ElementProps {
  readonly target: Target;
  readonly coordinates: readonly number[];
  readonly author: Author | undefined;
  /** It is not the author's if the user has picked one that writes nothing here. */
  readonly item: number;
}

function Sentence({ target, coordinates, author, item }: ElementProps): ReactElement {
  const { dataset, authorship } = target;
  const element = <code>{`${dataset.name}(${coordinates.join(", ")})`}</code>;
  if (!authorship && dataset.isKernelResult) {
    return <p>A kernel should write {element}, but none writes any of this stage.</p>;
  }
  if (!author) {
    return authorship ? (
      <p>
        No work-item of <code>{authorship.kernel}</code> writes {element}.
      </p>
    ) : (
      <p>The host computes {element}. No kernel writes this stage, so it has no work-groups.</p>
    );
  }
  const who = <strong>{nameOf(author, item)}</strong>;
  const where = `in warp ${Math.floor(item / WARP_SIZE)}`;
  if (item !== author.item) {
    return (
      <p>
        No element of <code>{dataset.name}</code> is left by {who}, {where}.
      </p>
    );
  }
  return (
    <p>
      {element} is computed by {who}, {where}, in launch {author.group.launch + 1}.{" "}
      {author.isShared && "Other work-groups write it too."}
    </p>
  );
}

export function ElementCommentary(props: ElementProps): ReactElement {
  return (
    <>
      <Sentence {...props} />
      <Legend hasGroup={props.author !== undefined} />
      <p className="muted">
        {props.target.authorship?.shared.includes(1) &&
          "Where groups write the same elements, one is drawn. "}
        Pick another element{props.author && ", or play this work-group from barrier to barrier"}.
      </p>
    </>
  );
}

function Code({ quote: { start, text } }: { readonly quote: Quote }): ReactElement {
  useFollowedLine(useKernelLinks()?.[start.line - 1]);
  return (
    <button
      type="button"
      className="place quote"
      title={text}
      onClick={() => revealInKernels(start)}
    >
      {KERNELS_FILE}:{start.line} <code>{text}</code>
    </button>
  );
}

interface StepProps {
  readonly trace: GroupTrace;
  readonly position: number;
  readonly item: number;
}

function Access({ trace, step, item }: StepProps & { readonly step: AccessStep }): ReactElement {
  const { kind, items, size, quote } = step;
  const { name, isLocal } = nth(trace.memories, step.memory);
  const warp = Math.floor(item / WARP_SIZE);
  const lanes = lanesOf(step, warp);
  const cost = lanes.length > 0 ? warpCost(step, lanes, isLocal) : undefined;
  return (
    <>
      <p>
        <strong>{counted(items.length, "work-item")}</strong> {VERBS[kind]}
        {items.length === 1 && "s"} <code>{name}</code>, {counted(size, "byte")} each.
        <Code quote={quote} />
      </p>
      {cost ? (
        <>
          <WarpDiagram lanes={lanes} size={size} cost={cost} isLocal={isLocal} />
          <p>
            <strong className="cost" data-cost={cost.verdict}>
              {cost.title}
            </strong>{" "}
            in warp {warp}: {cost.detail}
          </p>
        </>
      ) : (
        <p className="muted">Warp {warp} takes no part. Pick a lit work-item to follow its warp.</p>
      )}
    </>
  );
}

export function StepCommentary(props: StepProps): ReactElement {
  const step = nth(props.trace.steps, props.position - 1);
  return step.kind === "barrier" ? (
    <p>
      <strong>Barrier.</strong> Each work-item waits here until the whole group has arrived. Only
      then is it safe to read what another one has written.
    </p>
  ) : (
    <Access {...props} step={step} />
  );
}
