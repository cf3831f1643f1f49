// Which of several pipelines is shown, and the settings that a link brought, so that none is hidden.

import { X } from "lucide-react";
import type { ReactElement } from "react";
import type { Workspace } from "../../driver/workspace.ts";
import { edit } from "../state/session.ts";
import { filterByName } from "../state/settings.ts";
import { useStore } from "../state/store.ts";
import { IconButton } from "./Pane.tsx";

interface Setting {
  readonly text: string;
  readonly remove: () => void;
}

const TABLES = [
  ["generatorParams", "GeneratorParam"],
  ["params", "Param"],
  ["extents", "Size of"],
] as const;

function settingsOf(workspace: Workspace, pipelineCount: number): Setting[] {
  const { func, pipeline = -1 } = workspace;
  const settings: Setting[] = [];
  if (func !== undefined) {
    settings.push({ text: `Output ${func}`, remove: () => edit({ func: undefined }) });
  }
  // The picker cannot show a choice that the program no longer offers.
  if (pipeline >= pipelineCount) {
    settings.push({ text: `Number ${pipeline + 1}`, remove: () => edit({ pipeline: undefined }) });
  }
  for (const [field, kind] of TABLES) {
    const table = workspace[field];
    for (const [name, value] of Object.entries(table ?? {})) {
      settings.push({
        text: `${kind} ${name} = ${Array.isArray(value) ? value.join("×") : value}`,
        remove: () => edit({ [field]: filterByName<unknown>(table, (other) => other !== name) }),
      });
    }
  }
  return settings;
}

function Picker({ names, chosen }: { names: readonly string[]; chosen: number }): ReactElement {
  const labels = names.map((name, index) => `${index + 1} of ${names.length}: ${name}`);
  return (
    <label>
      Showing
      <select value={chosen} onChange={(event) => edit({ pipeline: Number(event.target.value) })}>
        {labels.map((label, index) => (
          <option key={label} value={index}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Choices(): ReactElement | undefined {
  const workspace = useStore((state) => state.workspace);
  const report = useStore((state) => state.report);
  const settings = settingsOf(workspace, report?.pipelines.length || Infinity);
  const hasSeveral = report !== undefined && report.pipelines.length > 1;
  if (!hasSeveral && settings.length === 0) {
    return undefined;
  }
  return (
    <div className="choices">
      {hasSeveral && <Picker names={report.pipelines} chosen={report.chosen} />}
      {settings.map(({ text, remove }) => (
        <span key={text} className="chip">
          {text}
          <IconButton icon={X} label={`Remove ${text}`} onClick={remove} />
        </span>
      ))}
    </div>
  );
}
