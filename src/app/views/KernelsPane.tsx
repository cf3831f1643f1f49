// The kernels, which the user may edit; their PTX and their WGSL; and what the edit changes.

import { X } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { KERNELS_FILE, PTX_FILE } from "../../driver/report.ts";
import { nth } from "../../ir/assert.ts";
import { listingText } from "../../ir/listing.ts";
import { CodeEditor } from "../editor/CodeEditor.tsx";
import { DiffEditor } from "../editor/DiffEditor.tsx";
import type { Document } from "../editor/document-editor.ts";
import {
  editKernels,
  forgetDiscarded,
  resetKernels,
  showKernelsTab,
  undoReset,
} from "../state/kernels.ts";
import { useLinkedKernels, useLinkedLines } from "../state/linked.ts";
import { usePick } from "../state/picks.ts";
import { type KernelsTab, showsStaleOutput, useStore } from "../state/store.ts";
import { OffloadBanner } from "./OffloadBanner.tsx";
import { IconButton, Pane, Tabs } from "./Pane.tsx";
import { ProblemList } from "./ProblemList.tsx";

const FILE_NAMES: Readonly<Record<KernelsTab, string>> = {
  [PTX_FILE]: PTX_FILE,
  [KERNELS_FILE]: KERNELS_FILE,
  WGSL: "kernels.wgsl",
  Changes: KERNELS_FILE,
};

interface Texts {
  readonly generated: string;
  readonly edited: string | undefined;
  /** What the edit began as, if the pipeline generates something else by now. */
  readonly outdatedBase: string | undefined;
}

function useTexts(): Texts {
  const listing = useStore((state) => state.generated?.kernels);
  const edited = useStore((state) => state.workspace.kernels);
  const base = useStore((state) => state.workspace.kernelsBase);
  const generated = useMemo(() => listingText(listing ?? []), [listing]);
  const hasMovedOn = listing !== undefined && edited !== undefined && base !== generated;
  return { generated, edited, outdatedBase: hasMovedOn ? base : undefined };
}

function EditedBanner({ hasMovedOn }: { readonly hasMovedOn: boolean }): ReactElement {
  const isComparing = useStore((state) => state.kernelsTab === "Changes");
  const isShipped = useStore((state) => state.workspace.target !== "cuda");
  const isRun = useStore((state) => state.generated?.hasKernels !== false);
  return (
    <div className="banner" data-tone={hasMovedOn ? "warn" : undefined}>
      {hasMovedOn ? (
        <p>
          <strong>The generated kernels have changed</strong> since this edit. Your text is kept
          whole,{" "}
          {isRun
            ? `and is still the one checked${isShipped ? " and downloaded" : ""}`
            : "but this pipeline launches no kernel, so it is not run"}
          .
        </p>
      ) : (
        <p>
          <strong>Edited.</strong> This text is the one checked.
        </p>
      )}
      {hasMovedOn && !isComparing && (
        <button type="button" onClick={() => showKernelsTab("Changes")}>
          Show changes
        </button>
      )}
      <button type="button" onClick={resetKernels}>
        Reset to generated
      </button>
    </div>
  );
}

function ResetBanner(): ReactElement | undefined {
  const discarded = useStore((state) => state.discarded);
  return (
    discarded && (
      <div className="banner">
        <p>Back to the generated text.</p>
        <button type="button" onClick={undoReset}>
          Undo reset
        </button>
        <IconButton icon={X} label="Forget the edit" onClick={forgetDiscarded} />
      </div>
    )
  );
}

function Changes({ generated, edited = generated, outdatedBase }: Texts): ReactElement {
  const [against, setAgainst] = usePick("changesAgainst");
  const original = against === "base" ? (outdatedBase ?? generated) : generated;
  return (
    <>
      {outdatedBase !== undefined && (
        <div className="choices">
          <label>
            Compare with
            <select value={against} onChange={(event) => setAgainst(event.target.value)}>
              <option value="generated">what is generated now</option>
              <option value="base">what the edit began as</option>
            </select>
          </label>
        </div>
      )}
      <DiffEditor
        language="opencl"
        labels={["Generated OpenCL text", "Edited OpenCL text"]}
        original={original}
        modified={edited}
      />
    </>
  );
}

function useKernelsDocument({ generated, edited }: Texts): Document {
  const isEditable = useStore((state) => state.generated !== undefined);
  const opening = useStore((state) => state.openings);
  return {
    id: "opencl",
    label: "OpenCL text",
    language: "opencl",
    text: edited ?? generated,
    isGenerated: edited === undefined,
    opening,
    onEdit: isEditable ? (text) => editKernels(text === generated ? undefined : text) : undefined,
  };
}

function useWgslDocument(): Document {
  const listing = useStore((state) => state.wgsl);
  const text = useMemo(
    () => (listing ? listingText(listing) : "// The WGSL appears here once the kernels compile."),
    [listing],
  );
  return { id: "wgsl", label: "WGSL text", language: "wgsl", text, isGenerated: true };
}

/** Undefined unless the target is CUDA. */
function usePtxDocument(): Document | undefined {
  const listing = useStore((state) => state.generated?.ptx);
  const text = useMemo(() => listing && listingText(listing), [listing]);
  return text === undefined
    ? undefined
    : { id: "ptx", label: "PTX text", language: "ptx", text, isGenerated: true };
}

export function KernelsPane(): ReactElement {
  const wanted = useStore((state) => state.kernelsTab);
  const isStale = useStore(showsStaleOutput);
  const diagnostics = useStore((state) => state.outcome?.diagnostics);
  const texts = useTexts();
  const kernels = useKernelsDocument(texts);
  const wgsl = useWgslDocument();
  const isEdited = texts.edited !== undefined;
  const ptx = usePtxDocument();
  const forms: KernelsTab[] = ptx ? [PTX_FILE, KERNELS_FILE, "WGSL"] : [KERNELS_FILE, "WGSL"];
  const tabs: KernelsTab[] = isEdited ? [...forms, "Changes"] : forms;
  const tab = wanted && tabs.includes(wanted) ? wanted : nth(tabs, 0);
  const shown = (tab === PTX_FILE && ptx) || (tab === "WGSL" ? wgsl : kernels);
  const linkedPtx = useLinkedLines(useStore((state) => state.generated?.links.ptx));
  const linked = useLinkedKernels(kernels.text, tab === "WGSL");
  return (
    <Pane
      title="Kernels"
      file={{ name: FILE_NAMES[tab], text: shown.text }}
      isStale={isStale}
      tools={<Tabs label="Kernel view" names={tabs} selected={tab} onSelect={showKernelsTab} />}
    >
      <OffloadBanner />
      {tab === "Changes" && <Changes {...texts} />}
      <CodeEditor
        document={shown}
        file={tab}
        linked={shown === ptx ? linkedPtx : linked}
        diagnostics={diagnostics}
        isHidden={tab === "Changes"}
      />
      {diagnostics && diagnostics.length > 0 && (
        <div className="drawer">
          <ProblemList diagnostics={diagnostics} onReveal={() => showKernelsTab(KERNELS_FILE)} />
        </div>
      )}
      {/* Below the text, so that the first keystroke does not move the line being edited. */}
      {isEdited ? <EditedBanner hasMovedOn={texts.outdatedBase !== undefined} /> : <ResetBanner />}
    </Pane>
  );
}
