// The simulator's counters for each kernel.

import type { ReactElement } from "react";
import { useAnswer } from "../../state/answers.ts";
import { Answer } from "../dock/Answer.tsx";

export default function KernelCardPanel(): ReactElement {
  return (
    <Answer of={useAnswer("profile")}>
      {({ kernels }) => (
        <table className="table">
          <thead>
            <tr>
              <th>Kernel</th>
              <th>Work-items</th>
              <th>Global loads</th>
              <th>Global stores</th>
            </tr>
          </thead>
          <tbody>
            {kernels.map(({ kernel, workItems, counters }) => (
              <tr key={kernel}>
                <th>{kernel}</th>
                <td>{workItems}</td>
                <td>{counters.globalLoads}</td>
                <td>{counters.globalStores}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Answer>
  );
}
