// Each allocation, copy, launch and host stage in order: its size, its time, and why it is there.

import { ArrowDown, ArrowUp, Box, Cpu, type LucideIcon, Play } from "lucide-react";
import type { ReactElement } from "react";
import type { Timeline } from "../../../driver/inspect/timeline.ts";
import type { RunEvent } from "../../../validate/runner/device-session.ts";
import { pointingAt } from "../../state/focus.ts";
import { formatBytes, formatGrid, formatTime, plural } from "../format.ts";
import { useStageClass } from "../stage-colors.tsx";
import { type Step, totalsOf } from "./steps.ts";

/** Keeps a step that took no measurable time in sight. */
const THINNEST_BAR = 0.008;

interface Wording {
  readonly icon: LucideIcon;
  readonly verb: string;
  readonly name: string;
  readonly detail: string;
}

function wordingOf(event: RunEvent): Wording {
  switch (event.kind) {
    case "compute":
      return { icon: Cpu, verb: "On host", name: event.origin.func?.name ?? "", detail: "" };
    case "allocate":
      return { icon: Box, verb: "Allocate", name: event.buffer, detail: "" };
    case "copy": {
      const { buffer: name, rows, why } = event;
      const detail = rows ? `${why} Only rows ${rows.first} to ${rows.last} go.` : why;
      return event.to === "device"
        ? { icon: ArrowDown, verb: "To device", name, detail }
        : { icon: ArrowUp, verb: "To host", name, detail };
    }
    case "launch": {
      const shape = `Grid of ${formatGrid(event.groups)}, groups of ${formatGrid(event.groupSize)}.`;
      const detail = [shape, ...event.results.map(({ why }) => why)].join(" ");
      return { icon: Play, verb: "Launch", name: event.kernel, detail };
    }
  }
}

function Row({ step: { event, count, bytes, ms, bars } }: { readonly step: Step }): ReactElement {
  const { icon: Icon, verb, name, detail } = wordingOf(event);
  const func = event.origin.func?.name;
  const isWork = event.kind === "launch" || event.kind === "compute";
  const color = useStageClass()(isWork ? func : undefined);
  const path = bars.map(([start, length]) => `M${start} 0h${length + THINNEST_BAR}v1H${start}z`);
  const stage = isWork ? func : name;
  return (
    <tr className={color} data-kind={event.kind}>
      <th scope="row">
        <button
          type="button"
          className="quiet"
          {...pointingAt(stage === undefined ? undefined : { kind: "func", name: stage })}
        >
          <Icon size={13} />
          <span className="verb">{verb}</span> <code>{name}</code>
          {count > 1 && event.kind !== "compute" && ` ×${count}`}
        </button>
      </th>
      <td>{!isWork && formatBytes(bytes)}</td>
      <td>{formatTime(ms)}</td>
      <td className="bars">
        <svg viewBox={`0 0 ${1 + THINNEST_BAR} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path d={path.join("")} />
        </svg>
      </td>
      <td className={event.kind === "copy" ? "words" : "words muted"}>{detail}</td>
    </tr>
  );
}

function usesHost({ events }: Timeline): boolean {
  return events.some(({ event }) => event.kind === "compute");
}

function usesDevice({ events }: Timeline): boolean {
  return events.some(({ event }) => event.kind !== "compute");
}

type Total = readonly [name: string, ms: number, detail: string];

function Totals({ timeline }: { readonly timeline: Timeline }): ReactElement {
  const { hostMs, allocationMs, copyMs, kernelMs, copiedBytes, launches } = totalsOf(timeline);
  const onDevice: Total[] = [
    ["Build", timeline.buildMs, "once"],
    ["Allocations", allocationMs, ""],
    ["Copies", copyMs, formatBytes(copiedBytes)],
    ["Kernel time", kernelMs, `${launches} ${launches === 1 ? "launch" : "launches"}`],
  ];
  const onHost: Total[] = [["Host", hostMs, ""]];
  const totals = [...(usesDevice(timeline) ? onDevice : []), ...(usesHost(timeline) ? onHost : [])];
  return (
    <dl className="totals">
      {totals.map(([name, ms, detail]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <strong>{formatTime(ms)}</strong> <span className="muted">{detail}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function deviceRemark(timeline: Timeline): string {
  const { device, waitMs } = timeline;
  if (!usesDevice(timeline)) {
    return "on the host, so nothing is copied or launched.";
  }
  return device.kind === "webgpu"
    ? `on WebGPU (${device.name}). Each of its times includes a wait (${formatTime(waitMs)} at best), so choose large sizes to time a schedule.`
    : "on the simulator, whose times say little about a GPU.";
}

interface Props {
  readonly timeline: Timeline;
  readonly steps: readonly Step[];
}

export function TimelineTable({ timeline, steps }: Props): ReactElement {
  const { problem, runs } = timeline;
  return (
    <>
      <Totals timeline={timeline} />
      <table className="table timeline" aria-label="Timeline">
        <thead>
          <tr>
            <th>Step</th>
            <th>Size</th>
            <th>Time</th>
            <td />
            <th className="words">Why</th>
          </tr>
        </thead>
        <tbody>
          {steps.map((step, index) => (
            <Row key={index} step={step} />
          ))}
        </tbody>
      </table>
      <p className="footnote">
        Best of {plural(runs, "run")} ({problem.join(", ")}) {deviceRemark(timeline)}
        {usesHost(timeline) &&
          " Host stages run here as checked JavaScript on one thread, and the C is faster."}
      </p>
    </>
  );
}
