// Proposes a schedule, from the cost model or from a search, as a change to the user's source.

import { Check, Play, Square, Undo2, WandSparkles } from "lucide-react";
import type { ReactElement } from "react";
import type { Proposal } from "../../../driver/tuning/workspace-tuning.ts";
import type { SourceFile } from "../../../ir/source.ts";
import { DiffEditor } from "../../editor/DiffEditor.tsx";
import { type Tried, usePick } from "../../state/picks.ts";
import { useStore } from "../../state/store.ts";
import {
  proposeSchedule,
  putFiles,
  showsFiles,
  startSearch,
  stopSearch,
  useTuning,
} from "../../state/tuning.ts";
import { Waiting } from "../dock/Answer.tsx";
import { formatTime } from "../format.ts";
import { SearchPlot } from "./SearchPlot.tsx";
import "../../styles/tune.css";

const SIDES = [256, 1024, 2048];
const USUAL_SIDE = 1024;

interface Change {
  readonly base: readonly SourceFile[];
  readonly proposal: Proposal;
}

function SearchControls(): ReactElement {
  const isSearching = useTuning(({ activity }) => activity === "searching");
  const [wanted, setSide] = usePick("tuneSide");
  const side = SIDES.find((one) => one === wanted) ?? USUAL_SIDE;
  return (
    <>
      <button type="button" onClick={isSearching ? stopSearch : () => startSearch(side)}>
        {isSearching ? <Square size={14} /> : <Play size={14} />}
        {isSearching ? "Stop" : "Search on WebGPU"}
      </button>
      <select
        aria-label="Size to time"
        value={side}
        disabled={isSearching}
        onChange={({ target }) => setSide(Number(target.value))}
      >
        {SIDES.map((one) => (
          <option key={one} value={one}>{`${one} × ${one}`}</option>
        ))}
      </select>
    </>
  );
}

/** Neither button ever overwrites an edit that was made since. */
function ChangeControls({ base, proposal }: Change): ReactElement {
  const isAtBase = useStore(({ workspace }) => showsFiles(workspace, base));
  const isApplied = useStore(({ workspace }) => showsFiles(workspace, proposal.files));
  if (isAtBase === isApplied) {
    return (
      <p className="muted">
        {isApplied ? "The source has this schedule already." : "The source has changed since."}
      </p>
    );
  }
  const apply = (): void => {
    stopSearch();
    putFiles(proposal.files);
  };
  return isApplied ? (
    <button type="button" onClick={() => putFiles(base)}>
      <Undo2 size={14} />
      Undo
    </button>
  ) : (
    <button type="button" className="primary" onClick={apply}>
      <Check size={14} />
      Apply
    </button>
  );
}

function Trials({ progress }: { readonly progress: readonly Tried[] }): ReactElement {
  const best = progress.findLast(({ isBest }) => isBest);
  const rows = progress.map((one, index) => ({ ...one, number: index + 1, isBest: one === best }));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="search-side" aria-label="Search" tabIndex={0}>
      {best && <SearchPlot progress={progress} />}
      <table className="table" aria-label="Schedules tried">
        <tbody>
          {rows.toReversed().map(({ number, trial, isBest }) => (
            <tr key={number} data-best={isBest}>
              <th scope="row">{trial.seconds ? formatTime(1000 * trial.seconds) : "rejected"}</th>
              <td className="words">
                {[trial.description, trial.rejection].filter(Boolean).join(": ")}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {best && (
        <p className="footnote">
          Kernels alone, on {best.device}, for {best.problem.join(", ")}. Each agreed with the
          reference first.
        </p>
      )}
    </section>
  );
}

function Changes({ base, proposal }: Change): ReactElement {
  const language = useStore(({ workspace }) => workspace.language);
  const pairs = proposal.files.flatMap(({ name, text }) => {
    const original = base.find((file) => file.name === name)?.text ?? text;
    return { name, original, text };
  });
  const shown = pairs.filter(({ original, text }, index) => index === 0 || original !== text);
  return (
    <div className="diff-side">
      {proposal.notes.map((note) => (
        <p key={note} className="footnote">
          {note}
        </p>
      ))}
      {shown.map(({ name, original, text }) => (
        <DiffEditor
          key={name}
          language={language}
          labels={[`${name} as written`, `${name} as proposed`]}
          original={original}
          modified={text}
        />
      ))}
    </div>
  );
}

export default function TunePanel(): ReactElement {
  const { activity, obstacle } = useTuning();
  const [results] = usePick("tuning");
  const { base, proposal, progress = [] } = results ?? {};
  const change = base && proposal && { base, proposal };
  const isEmpty = !change && progress.length === 0;
  return (
    <>
      <div className="toolbar">
        <button type="button" onClick={proposeSchedule}>
          <WandSparkles size={14} />
          Automatic schedule
        </button>
        <SearchControls />
        {change && <ChangeControls {...change} />}
        {!isEmpty && obstacle && <p className="muted">{obstacle}</p>}
      </div>
      {isEmpty && activity && <Waiting />}
      {isEmpty && !activity && (
        <p className="empty">
          {obstacle ??
            "Let a cost model schedule this pipeline, or time many schedules on your GPU. Either shows its change to your source before you apply it."}
        </p>
      )}
      {!isEmpty && (
        <div className="side-by-side">
          {progress.length > 0 && <Trials progress={progress} />}
          {change && <Changes {...change} />}
        </div>
      )}
    </>
  );
}
