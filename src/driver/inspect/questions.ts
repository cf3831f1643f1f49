// All that a panel can ask about the current result. A question is a function of the Subject and of
// one optional argument. Its argument and its answer are plain data, which a worker can post.

import { DiagnosticError } from "../../ir/diagnostic.ts";
import { DeviceError } from "../../opencl/device.ts";
import { BudgetExceeded } from "../../validate/refusal.ts";
import { ArgumentError } from "../arguments.ts";
import type { Subject } from "./subject.ts";

/** Each is loaded when it is first asked. */
const QUESTIONS = {
  survey: async () => (await import("../data/survey.ts")).survey,
  footprint: async () => (await import("../data/footprint.ts")).footprint,
  groupTrace: async () => (await import("../data/group-trace.ts")).groupTrace,
  assess: async () => (await import("../lessons/assess.ts")).assess,
  cuts: async () => (await import("./cuts.ts")).cuts,
  listings: async () => (await import("./listings.ts")).listings,
  passes: async () => (await import("./passes.ts")).passes,
  stageGraph: async () => (await import("./stage-graph.ts")).stageGraph,
  timeline: async () => (await import("./timeline.ts")).timeline,
  kernelFacts: async () => (await import("./kernel-facts.ts")).kernelFacts,
  profile: async () => (await import("./profile.ts")).profile,
};

export type QuestionName = keyof typeof QUESTIONS;

type Question<Name extends QuestionName> = Awaited<ReturnType<(typeof QUESTIONS)[Name]>>;

export type ArgumentOf<Name extends QuestionName> =
  Parameters<Question<Name>> extends [Subject, ...infer Rest] ? Rest[0] : never;

export type AnswerOf<Name extends QuestionName> = Awaited<ReturnType<Question<Name>>>;

export interface Reply<Answer> {
  readonly answer?: Answer;
  /** Why there is no answer. */
  readonly obstacle?: string;
}

const EXPECTED_ERRORS = [DiagnosticError, ArgumentError, BudgetExceeded, DeviceError];

/** Rethrows what is our bug. */
export async function replyOf<Answer>(
  answer: () => Answer | Promise<Answer>,
): Promise<Reply<Answer>> {
  try {
    return { answer: await answer() };
  } catch (error) {
    if (error instanceof Error && EXPECTED_ERRORS.some((kind) => error instanceof kind)) {
      return { obstacle: error.message };
    }
    throw error;
  }
}

export async function reply(
  subject: Subject,
  name: QuestionName,
  argument: unknown,
): Promise<Reply<unknown>> {
  const question: (subject: Subject, argument: never) => unknown = await QUESTIONS[name]();
  return replyOf(() => question(subject, argument as never));
}
