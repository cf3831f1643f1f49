// A result that the user has set aside, to compare later ones with. It lasts until a reload.

import { create } from "zustand";
import type { Outcome } from "../../driver/check.ts";
import type { Profile } from "../../driver/inspect/profile.ts";
import type { Timeline } from "../../driver/inspect/timeline.ts";
import type { Generated } from "../../driver/report.ts";
import type { Workspace } from "../../driver/workspace.ts";

/** The measurements are missing where they could not be made. */
export interface Result {
  readonly workspace: Workspace;
  readonly generated: Generated;
  readonly verdict?: Outcome["verdict"];
  readonly profile?: Profile;
  readonly timeline?: Timeline;
}

export const usePinned = create<{ readonly pinned?: Result }>(() => ({}));

export function pin(pinned: Result | undefined): void {
  usePinned.setState({ pinned });
}
