// Below the source: its diagnostics and its console. Each takes room only when it has something.

import type { ReactElement } from "react";
import type { Report } from "../../driver/report.ts";
import { openFile } from "../state/files.ts";
import { useStore } from "../state/store.ts";
import { Disclosure } from "./Disclosure.tsx";
import { ProblemList } from "./ProblemList.tsx";

function Console({ report }: { readonly report: Report }): ReactElement {
  const { console, exitStatus } = report;
  return (
    <Disclosure name="Console" className="drawer" startsOpen>
      <summary>
        Console <span>{exitStatus === undefined ? "running…" : `exit status ${exitStatus}`}</span>
      </summary>
      <pre role="log" aria-label="Console">
        {console.map(({ stream, text }, index) => (
          <span key={index} className={stream}>
            {text}
          </span>
        ))}
      </pre>
    </Disclosure>
  );
}

export function Messages(): ReactElement | undefined {
  const report = useStore((state) => state.report);
  if (!report) {
    return undefined;
  }
  const { diagnostics, console, exitStatus } = report;
  const failedSilently = diagnostics.length === 0 && Boolean(exitStatus);
  return (
    <>
      {diagnostics.length > 0 && (
        <Disclosure name="Problems" className="drawer" startsOpen>
          <summary>
            {diagnostics.every(({ severity }) => severity === "note") ? "Notes" : "Problems"}{" "}
            <span>{diagnostics.length}</span>
          </summary>
          <ProblemList diagnostics={diagnostics} onReveal={openFile} />
        </Disclosure>
      )}
      {(console.length > 0 || failedSilently) && <Console report={report} />}
    </>
  );
}
