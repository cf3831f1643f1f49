// A link brings only the pinned workspace. This works out its result again.

import type { Remote } from "comlink";
import { useEffect } from "react";
import type { ValidateApi } from "../../../workers/validate.ts";
import type { AnswerOf, ArgumentOf, QuestionName } from "../../driver/inspect/questions.ts";
import type { Workspace } from "../../driver/workspace.ts";
import { validatorLane } from "./engine.ts";
import { JobQueue } from "./job-queue.ts";
import { pin, type Result, usePinned } from "./pinned.ts";
import { complain, type Settled } from "./store.ts";

const queue = new JobQueue<ValidateApi>(validatorLane());
let revision = 0;

/** Undefined if it does not compile. */
async function resultOf(
  api: Remote<ValidateApi>,
  workspace: Workspace,
): Promise<Result | undefined> {
  const settled: Settled = { revision: ++revision, workspace, uploads: new Map() };
  const ask = async <Name extends QuestionName>(
    name: Name,
    argument?: ArgumentOf<Name>,
  ): Promise<AnswerOf<Name> | undefined> =>
    (await api.ask(settled, name, argument)).answer as AnswerOf<Name> | undefined;

  const generated = await ask("listings");
  if (!generated) {
    return undefined;
  }
  const { verdict, device } = await api.check(workspace);
  const profile = await ask("profile");
  const timeline = await ask("timeline", device?.kind ?? "simulator");
  return { workspace, generated, verdict, profile, timeline };
}

function giveUp(reason: string): void {
  pin(undefined);
  complain(`The pinned result could not be restored. ${reason}`);
}

/** Says whether a pin is on its way. */
export function useRepinning(): boolean {
  const awaited = usePinned((state) => state.awaited);
  useEffect(
    () =>
      awaited &&
      queue.add({
        language: awaited.language,
        async run(api, isCurrent) {
          const result = await resultOf(api, awaited);
          if (!isCurrent()) {
            return;
          }
          if (result) {
            pin(result);
          } else {
            giveUp("It does not compile.");
          }
        },
        fail: giveUp,
      }),
    [awaited],
  );
  return awaited !== undefined;
}
