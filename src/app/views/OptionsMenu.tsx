// The choices that change what is generated. Its button names those that are not the usual ones.

import { SlidersHorizontal } from "lucide-react";
import { type ReactElement, useId } from "react";
import type { Workspace } from "../../driver/workspace.ts";
import { edit } from "../state/session.ts";
import { useStore } from "../state/store.ts";
import { Menu } from "./Menu.tsx";
import { RunTimeChoices, SWITCHES } from "./RunTimeChoices.tsx";

interface Option {
  readonly field: keyof Workspace;
  readonly title: string;
  readonly hint: string;
  /** The first is the usual one, which a workspace leaves out. */
  readonly choices: readonly { readonly value: unknown; readonly label: string }[];
}

const OPTIONS: readonly Option[] = [
  {
    field: "target",
    title: "Target",
    hint: "What the host code, the kernels and the zip are written for.",
    choices: [
      { value: undefined, label: "OpenCL" },
      { value: "cuda", label: "CUDA (PTX)" },
    ],
  },
  {
    field: "offload",
    title: "Offload",
    hint: "Which loops become kernels.",
    choices: [
      { value: undefined, label: "As scheduled" },
      { value: "parallel", label: "Parallel loops" },
    ],
  },
];

function chosenIndex({ field, choices }: Option, workspace: Workspace): number {
  return Math.max(
    choices.findIndex(({ value }) => value === workspace[field]),
    0,
  );
}

function OptionRow({ option }: { readonly option: Option }): ReactElement {
  const id = useId();
  const chosen = useStore(({ workspace }) => chosenIndex(option, workspace));
  const { field, title, hint, choices } = option;
  return (
    <div className="option">
      <label htmlFor={id}>{title}</label>
      <select
        id={id}
        value={chosen}
        onChange={({ target }) => edit({ [field]: choices[target.selectedIndex]?.value })}
      >
        {choices.map(({ label }, index) => (
          <option key={label} value={index}>
            {label}
          </option>
        ))}
      </select>
      <small>{hint}</small>
    </div>
  );
}

export function OptionsMenu(): ReactElement {
  const unusual = useStore(({ workspace }) =>
    OPTIONS.flatMap((option) => option.choices.slice(1)[chosenIndex(option, workspace) - 1] ?? [])
      .map(({ label }) => label)
      .concat(SWITCHES.flatMap(({ field, title }) => (workspace[field] ? [title] : [])))
      .join(", "),
  );
  const label = (
    <>
      <SlidersHorizontal size={14} />
      <span className="wordy">Options</span>
      {unusual && <span className="wordy unusual">{unusual}</span>}
    </>
  );
  return (
    <Menu label={label}>
      {OPTIONS.map((option) => (
        <OptionRow key={option.field} option={option} />
      ))}
      <RunTimeChoices />
    </Menu>
  );
}
