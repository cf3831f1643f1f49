// The verdict: whether the kernels agree with the reference, on which device and at which sizes.

import { CircleCheck, CircleHelp, CircleX, LoaderCircle } from "lucide-react";
import type { ReactElement } from "react";
import type { Outcome } from "../../driver/check.ts";
import { hasError } from "../state/cut-short.ts";
import { useStore } from "../state/store.ts";

const LOOKS = {
  pending: { icon: LoaderCircle, title: "Checking" },
  exact: { icon: CircleCheck, title: "Exact" },
  "within-rounding": { icon: CircleCheck, title: "Within rounding" },
  wrong: { icon: CircleX, title: "Wrong" },
  inconclusive: { icon: CircleHelp, title: "Inconclusive" },
  error: { icon: CircleX, title: "Error" },
};

const DEVICE_KINDS = { webgpu: "WebGPU", simulator: "Simulator" };

/** A host program that launches nothing is simulated too. Undefined if nothing ran. */
function deviceOf({ device, problem }: Outcome): Outcome["device"] {
  return device ?? (problem && { kind: "simulator", name: "host only, no kernel" });
}

function Circumstances(outcome: Outcome): ReactElement | undefined {
  const device = deviceOf(outcome);
  return (
    device && (
      <p className="circumstances">
        <span>{outcome.problem?.join(", ")}</span>
        <span>{`${DEVICE_KINDS[device.kind]}: ${device.name}`}</span>
      </p>
    )
  );
}

function PtxCaveat(): ReactElement | undefined {
  const isCuda = useStore(({ workspace }) => workspace.target === "cuda");
  const isEdited = useStore(({ workspace }) => workspace.kernels !== undefined);
  if (!isCuda) {
    return undefined;
  }
  return (
    <p className="caveat">
      {isEdited
        ? "This verdict comes from your edit of kernels.cl, which changes neither the PTX nor the zip."
        : "This verdict comes from the OpenCL form of the same kernels."}{" "}
      A browser cannot run PTX: <code>make check</code> in the zip does, on an NVIDIA GPU.
    </p>
  );
}

function ProgramCaveat(): ReactElement | undefined {
  const hasFailed = useStore(
    ({ report, isCompiling }) => !isCompiling && report?.generated && hasError(report),
  );
  return hasFailed ? (
    <p className="caveat">
      The program marked this pipeline, and later stopped with an error: see Problems.
    </p>
  ) : undefined;
}

export function VerdictBar(): ReactElement {
  const outcome = useStore((state) => state.outcome);
  const verdict = outcome?.verdict ?? "pending";
  const { icon: Icon, title } = LOOKS[verdict];
  return (
    <footer>
      <div
        className="verdict-bar"
        role="status"
        aria-label="Validation"
        data-verdict={verdict}
        data-device={outcome && deviceOf(outcome)?.kind}
      >
        <strong>
          <Icon size={15} className={outcome ? undefined : "spin"} />
          {title}
        </strong>
        {outcome?.suspect && <span className="badge">Suspect: the {outcome.suspect}</span>}
        <p className="summary">{outcome?.summary}</p>
        {outcome && <Circumstances {...outcome} />}
        <ProgramCaveat />
        <PtxCaveat />
      </div>
    </footer>
  );
}
