// How many lines a change adds and removes, if any.

import type { ReactElement } from "react";
import type { ChangedLines } from "../../driver/changed-lines.ts";

export function ChangeCount({ added, removed }: ChangedLines): ReactElement {
  return (
    <span className="change-count">
      {added > 0 && <ins>+{added}</ins>} {removed > 0 && <del>−{removed}</del>}
    </span>
  );
}
