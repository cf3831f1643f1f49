// The verdict: whether the kernels agree with the reference, on which device and at which sizes.

import { CircleCheck, CircleHelp, CircleX, LoaderCircle } from "lucide-react";
import type { ReactElement } from "react";
import type { Outcome } from "../../driver/check.ts";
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

function Circumstances({ device, problem }: Outcome): ReactElement | undefined {
  return (
    problem && (
      <p className="circumstances">
        <span>{problem.join(", ")}</span>
        <span>
          {device ? `${DEVICE_KINDS[device.kind]}: ${device.name}` : "Host only: no kernel"}
        </span>
      </p>
    )
  );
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
        data-device={outcome?.device?.kind}
      >
        <strong>
          <Icon size={15} className={outcome ? undefined : "spin"} />
          {title}
        </strong>
        <p className="summary">{outcome?.summary}</p>
        {outcome && <Circumstances {...outcome} />}
      </div>
    </footer>
  );
}
