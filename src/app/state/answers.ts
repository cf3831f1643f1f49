// How a panel asks about the current result. Questions have a worker of their own, so that none
// delays the verdict, and they are asked only while a view that needs them is on the screen.

import { proxy } from "comlink";
import { useEffect, useState } from "react";
import type { ValidateApi } from "../../../workers/validate.ts";
import type { AnswerOf, ArgumentOf, QuestionName, Reply } from "../../driver/inspect/questions.ts";
import { validatorLane } from "./engine.ts";
import { JobQueue } from "./job-queue.ts";
import { type Settled, useStore } from "./store.ts";

const queue = new JobQueue<ValidateApi>(validatorLane());

export interface Answered<Answer> extends Reply<Answer> {
  /** While it is set, the rest is about an earlier result or argument, or there is nothing yet. */
  readonly isPending: boolean;
  /** What the worker is doing about it, once that has taken a while. */
  readonly activity?: string;
}

interface Received<Answer> extends Reply<Answer> {
  readonly settled?: Settled;
  readonly json?: string;
}

/** Asks again whenever the result changes, or the argument's JSON. It waits while not `isReady`. */
export function useAnswer<Name extends QuestionName>(
  name: Name,
  argument?: ArgumentOf<Name>,
  isReady = true,
): Answered<AnswerOf<Name>> {
  const settled = useStore((state) => state.settled);
  const isBroken = useStore((state) => state.isStale && !state.isCompiling);
  const [received, setReceived] = useState<Received<AnswerOf<Name>>>({});
  const [activity, setActivity] = useState<string>();
  const json = JSON.stringify([argument]);

  // `json` stands for `argument`.
  useEffect(() => {
    setActivity(undefined);
    if (!settled || !isReady) {
      return undefined;
    }
    return queue.add({
      language: settled.workspace.language,
      async run(api, isCurrent) {
        const report = proxy((latest: string) => void (isCurrent() && setActivity(latest)));
        const reply = (await api.ask(settled, name, argument, report)) as Reply<AnswerOf<Name>>;
        if (isCurrent()) {
          setReceived({ ...reply, settled, json });
        }
      },
      fail: (reason) => setReceived({ obstacle: `This did not finish. ${reason}`, settled, json }),
    });
  }, [settled, name, json, isReady]);

  const { answer, obstacle } = received;
  if (isBroken) {
    return { answer, obstacle: "The pipeline does not compile.", isPending: false };
  }
  const isPending = received.settled !== settled || received.json !== json;
  return { answer, obstacle, isPending, activity: isPending ? activity : undefined };
}
