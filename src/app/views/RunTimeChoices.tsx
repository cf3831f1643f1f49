// The switches that leave choices to run time, and the settings with which the page validates them.

import { type ReactElement, useId } from "react";
import type { CutRows } from "../../driver/inspect/cuts.ts";
import { ALL_ON_GPU, DEFAULT_SETTINGS, VARIANTS } from "../../ir/choices.ts";
import { useAnswer } from "../state/answers.ts";
import { edit } from "../state/session.ts";
import { useStore } from "../state/store.ts";
import "../styles/run-time-choices.css";

export const SWITCHES = [
  {
    field: "hybrid",
    title: "Hybrid",
    hint: "The GPU and CPU threads each take some rows of a stage, at the same time.",
  },
  {
    field: "localVariants",
    title: "Local variants",
    hint: "Each stencil kernel comes with and without a tile in local memory.",
  },
] as const;

function Switch({ field, title, hint }: (typeof SWITCHES)[number]): ReactElement {
  const id = useId();
  const isOn = useStore(({ workspace }) => workspace[field] ?? false);
  return (
    <div className="option">
      <label htmlFor={id}>{title}</label>
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={isOn}
        aria-checked={isOn}
        onChange={({ target }) => edit({ [field]: target.checked || undefined })}
      />
      <small>{hint}</small>
    </div>
  );
}

function CutBar({ stage, axis, gpuRows, cpuRows }: CutRows): ReactElement {
  return (
    <li>
      <span>
        {stage}, along {axis}: {gpuRows} on the GPU, {cpuRows} on the CPU
      </span>
      <span className="cut-bar">
        <span className="on-gpu" style={{ flexGrow: gpuRows }} />
        <span className="on-cpu" style={{ flexGrow: cpuRows }} />
      </span>
    </li>
  );
}

function RatioSlider(): ReactElement {
  const id = useId();
  const ratio = useStore(({ workspace }) => workspace.gpuRatio ?? DEFAULT_SETTINGS.gpuRatio);
  const { answer, obstacle, isPending } = useAnswer("cuts", undefined);
  const share = `${ratio}/${ALL_ON_GPU}`;
  return (
    <div className="option">
      <label htmlFor={id}>GPU's share: {share}</label>
      <input
        id={id}
        type="range"
        min={0}
        max={ALL_ON_GPU}
        value={ratio}
        aria-valuetext={share}
        onChange={({ target }) => edit({ gpuRatio: target.valueAsNumber })}
      />
      {answer && answer.length > 0 && (
        <ul className="cuts" aria-label="Cuts" aria-busy={isPending}>
          {answer.map((cut) => (
            <CutBar key={cut.stage} {...cut} />
          ))}
        </ul>
      )}
      <small>
        {obstacle ??
          (answer?.length === 0
            ? "No stage can be cut. The notes on the source say why."
            : "As --gpu_ratio in the download. The verdict covers both halves.")}
      </small>
    </div>
  );
}

function VariantPicker(): ReactElement {
  const id = useId();
  const variant = useStore(({ workspace }) => workspace.variant ?? DEFAULT_SETTINGS.variant);
  return (
    <div className="option">
      <label htmlFor={id}>Variant to run</label>
      <select
        id={id}
        value={variant}
        onChange={({ target }) => edit({ variant: VARIANTS[target.selectedIndex] })}
      >
        {VARIANTS.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <small>
        As --variant in the download. The panels show this one. The verdict covers both.
      </small>
    </div>
  );
}

export function RunTimeChoices(): ReactElement {
  const isHybrid = useStore(({ workspace }) => workspace.hybrid);
  const hasVariants = useStore(({ workspace }) => workspace.localVariants);
  const [hybrid, localVariants] = SWITCHES;
  return (
    <>
      <Switch {...hybrid} />
      {isHybrid && <RatioSlider />}
      <Switch {...localVariants} />
      {hasVariants && <VariantPicker />}
    </>
  );
}
