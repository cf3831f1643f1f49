// The kernels, which the user may edit, and the WGSL that they are translated to.

import { type ReactElement, useMemo, useState } from "react";
import { KERNELS_FILE } from "../../driver/report.ts";
import { listingText } from "../../ir/listing.ts";
import { CodeEditor } from "../editor/CodeEditor.tsx";
import type { Document } from "../editor/document-editor.ts";
import { edit } from "../state/session.ts";
import { showsStaleOutput, useStore } from "../state/store.ts";
import { Pane, Tabs } from "./Pane.tsx";
import { ProblemList } from "./ProblemList.tsx";

const TABS = [KERNELS_FILE, "WGSL"] as const;

function OffloadBanner(): ReactElement | undefined {
  const offload = useStore((state) => state.workspace.offload);
  const isOffered = useStore((state) => state.generated?.offersParallelOffload);
  if (offload === "parallel") {
    return (
      <div className="banner">
        <p>Each outermost parallel loop runs as a kernel.</p>
        <button type="button" onClick={() => edit({ offload: undefined })}>
          Use the schedule as written
        </button>
      </div>
    );
  }
  if (!isOffered) {
    return undefined;
  }
  return (
    <div className="banner">
      <p>Nothing runs on the GPU yet.</p>
      <button type="button" className="primary" onClick={() => edit({ offload: "parallel" })}>
        Offload parallel loops
      </button>
    </div>
  );
}

function EditedBanner(): ReactElement {
  return (
    <div className="banner edited">
      <p>
        <strong>Edited.</strong> This text no longer follows the pipeline.
      </p>
      <button type="button" onClick={() => edit({ kernels: undefined })}>
        Reset to generated
      </button>
    </div>
  );
}

function useKernelsDocument(): Document {
  const listing = useStore((state) => state.generated?.kernels);
  const edited = useStore((state) => state.workspace.kernels);
  const generated = useMemo(() => listingText(listing ?? []), [listing]);
  return {
    id: "opencl",
    label: "OpenCL text",
    language: "opencl",
    text: edited ?? generated,
    isGenerated: edited === undefined,
    onEdit: listing && ((text) => edit({ kernels: text === generated ? undefined : text })),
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

export function KernelsPane(): ReactElement {
  const [tab, setTab] = useState<(typeof TABS)[number]>(KERNELS_FILE);
  const isStale = useStore(showsStaleOutput);
  const diagnostics = useStore((state) => state.outcome?.diagnostics);
  const kernels = useKernelsDocument();
  const wgsl = useWgslDocument();
  return (
    <Pane
      title="Kernels"
      isStale={isStale}
      tools={<Tabs label="Kernel language" names={TABS} selected={tab} onSelect={setTab} />}
    >
      <OffloadBanner />
      {!kernels.isGenerated && <EditedBanner />}
      <CodeEditor document={tab === "WGSL" ? wgsl : kernels} file={tab} diagnostics={diagnostics} />
      {diagnostics && diagnostics.length > 0 && (
        <div className="drawer">
          <ProblemList diagnostics={diagnostics} onReveal={() => setTab(KERNELS_FILE)} />
        </div>
      )}
    </Pane>
  );
}
