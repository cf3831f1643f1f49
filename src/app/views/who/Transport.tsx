// Plays a work-group, or moves through it by steps or from barrier to barrier. Position 0 is at rest.

import { ChevronLeft, ChevronRight, Pause, Play, SkipBack, SkipForward } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useMemo } from "react";
import type { Step } from "../../../driver/data/group-trace.ts";
import { IconButton } from "../Pane.tsx";
import { rectPath } from "../picture/cells.ts";
import { clamp } from "../picture/viewport.ts";

export interface Playhead {
  readonly position: number;
  readonly isPlaying: boolean;
}

interface Props extends Playhead {
  readonly steps: readonly Step[];
  readonly onChange: (playhead: Playhead) => void;
}

/** A short group takes its time over each step, and a long one speeds up to end in about this long. */
const WHOLE_MS = 20_000;
const SLOWEST_MS = 900;
const FASTEST_MS = 80;
/** More steps than this leave no room for gaps between them. */
const MOST_SEPARATE = 100;
const KINDS = ["read", "write", "atomic", "barrier"] as const;

function usePlaying({ steps, position, isPlaying, onChange }: Props): void {
  const pace = clamp(WHOLE_MS / steps.length, FASTEST_MS, SLOWEST_MS);
  const advance = useEffectEvent(() => {
    const next = Math.min(
      position + Math.ceil((steps.length * pace) / WHOLE_MS - 0.01),
      steps.length,
    );
    onChange({ position: next, isPlaying: next < steps.length });
  });
  useEffect(() => {
    const timer = isPlaying ? setInterval(() => advance(), pace) : undefined;
    return () => clearInterval(timer);
  }, [isPlaying, pace]);
}

/** Each access in the colour of its kind, and each barrier as a post. */
function Track({ steps }: Pick<Props, "steps">): ReactElement {
  const paths = useMemo(() => {
    const width = steps.length > MOST_SEPARATE ? 1 : 0.9;
    const shapeOf = ({ kind }: Step, index: number): string =>
      kind === "barrier"
        ? `M${index + 1} -1v3`
        : rectPath({ left: index + 1 - width / 2, top: 0, width, height: 1 });
    return KINDS.map((kind) => {
      const shapes = steps.map((step, index) => (step.kind === kind ? shapeOf(step, index) : ""));
      return <path key={kind} className={kind} d={shapes.join("")} />;
    });
  }, [steps]);
  return (
    <svg viewBox={`0 0 ${steps.length || 1} 1`} preserveAspectRatio="none" aria-hidden="true">
      {paths}
    </svg>
  );
}

export function Transport(props: Props): ReactElement {
  const { steps, position, isPlaying, onChange } = props;
  usePlaying(props);
  const go = (wanted: number): void =>
    onChange({ position: clamp(wanted, 0, steps.length), isPlaying: false });
  const barriers = steps.flatMap(({ kind }, index) => (kind === "barrier" ? index + 1 : []));
  const play = (): void => {
    const start = position > 0 && position < steps.length ? position : 1;
    onChange(isPlaying ? { position, isPlaying: false } : { position: start, isPlaying: true });
  };
  const caption = position === 0 ? "Footprint" : `Step ${position} of ${steps.length}`;
  return (
    <div className="transport">
      <button type="button" className="primary" onClick={play}>
        {isPlaying ? <Pause size={13} /> : <Play size={13} />}
        {isPlaying ? "Pause" : "Play"}
      </button>
      <IconButton
        icon={SkipBack}
        label="Previous barrier"
        onClick={() => go(barriers.findLast((at) => at < position) ?? 0)}
      />
      <IconButton icon={ChevronLeft} label="Previous step" onClick={() => go(position - 1)} />
      <IconButton icon={ChevronRight} label="Next step" onClick={() => go(position + 1)} />
      <IconButton
        icon={SkipForward}
        label="Next barrier"
        onClick={() => go(barriers.find((at) => at > position) ?? steps.length)}
      />
      <div className="track">
        <Track steps={steps} />
        <input
          type="range"
          aria-label="Step"
          aria-valuetext={caption}
          max={steps.length}
          value={position}
          onChange={({ target }) => go(target.valueAsNumber)}
        />
      </div>
      <span className="muted">{caption}</span>
    </div>
  );
}
