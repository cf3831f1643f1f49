// Checks an attempt at a lesson's exercise: the algorithm must be the lesson's, the simulator's
// verdict a pass, and every goal met by what that same run counted.

import type { Frontend } from "../../frontend/frontend.ts";
import { defined } from "../../ir/assert.ts";
import { DiagnosticError } from "../../ir/diagnostic.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { Profiler } from "../../simulator/observe/profiler.ts";
import type { Problem } from "../../validate/problem/problem.ts";
import { INTERACTIVE_BUDGET } from "../../validate/reference/budget.ts";
import type { Verdict } from "../../validate/verdict/verdict.ts";
import { EDITED_LOOP_LIMIT, isPass } from "../arbitrate.ts";
import { ArgumentError } from "../arguments.ts";
import { describeProblem } from "../check.ts";
import { Subject } from "../inspect/subject.ts";
import { type Rebuilt, rebuild } from "../rebuild.ts";
import { simulate } from "../simulation.ts";
import { firstChangedFunc } from "./algorithm.ts";
import { findLesson, type LessonReference, workspaceOf } from "./course.ts";
import { type Goal, type Lesson, LessonError } from "./lesson.ts";
import { MEASURES, type Observations } from "./measures.ts";
import { problemOf } from "./problem.ts";

export interface Criterion {
  readonly label: string;
  /** Such as `at most 1.3`. */
  readonly target: string;
  /** Undefined if the attempt did not get far enough to tell. */
  readonly actual: string | undefined;
  readonly isMet: boolean;
}

export interface Assessment {
  readonly isPassed: boolean;
  readonly criteria: readonly Criterion[];
  /** What is wrong, if it is more than a missed goal. */
  readonly fault: string | undefined;
  /** The sizes and values that the lesson fixes. */
  readonly problem: readonly string[];
}

/** How far an attempt got. */
interface Trial {
  readonly algorithm?: "unchanged" | "changed";
  readonly verdict?: Verdict;
  readonly observations?: Observations;
  readonly fault?: string;
}

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 4 });

function solutionOf(reference: LessonReference, frontend: Frontend): Rebuilt {
  try {
    return rebuild(workspaceOf(reference, "solution"), frontend);
  } catch (error) {
    throw error instanceof DiagnosticError || error instanceof ArgumentError
      ? new LessonError(`The lesson's own solution does not compile. ${error.message}`)
      : error;
  }
}

/** The code alone. Options of the page, such as an automatic schedule, do not solve an exercise. */
function asWritten({ workspace, frontend, openDevice }: Subject): Subject {
  const { language, source, headers, kernels } = workspace;
  return new Subject({ language, source, headers, kernels }, frontend, openDevice);
}

async function run({ rebuilt, program, kernels }: Subject, problem: Problem): Promise<Trial> {
  const { pipeline, module } = rebuilt;
  const observer = new Profiler();
  const { verdict, summary, validation } = await simulate(
    { pipeline, module, problem, budget: INTERACTIVE_BUDGET },
    program,
    { observer, loopLimit: EDITED_LOOP_LIMIT },
  );
  const profiles = observer.profiles(kernels);
  return {
    verdict,
    observations: validation && { module, trace: validation.trace, profiles },
    fault: isPass(verdict) ? undefined : summary,
  };
}

async function tryOut(attempt: Subject, original: Pipeline, problem: Problem): Promise<Trial> {
  let algorithm: Trial["algorithm"];
  try {
    const changed = firstChangedFunc(original, attempt.rebuilt.pipeline);
    if (changed !== undefined) {
      const fault = `${changed} is no longer as the lesson defines it. Leave the algorithm as it was.`;
      return { algorithm: "changed", fault };
    }
    algorithm = "unchanged";
    return { algorithm, ...(await run(attempt, problem)) };
  } catch (error) {
    if (error instanceof DiagnosticError) {
      return { algorithm, fault: error.message };
    }
    throw error;
  }
}

function describeTarget({ atLeast = 0, atMost = Infinity }: Goal): string {
  const [least, most] = [NUMBER.format(atLeast), NUMBER.format(atMost)];
  if (atLeast === atMost) {
    return most;
  }
  if (atMost === Infinity) {
    return `at least ${least}`;
  }
  return atLeast === 0 ? `at most ${most}` : `${least} to ${most}`;
}

function elementsIn({ inputs, outputs }: Lesson, buffer: string): number {
  const extents = defined(inputs.get(buffer) ?? outputs.get(buffer));
  return extents.reduce((count, extent) => count * extent, 1);
}

function judgeGoal(goal: Goal, lesson: Lesson, observations: Observations | undefined): Criterion {
  const { measure, per, atLeast = 0, atMost = Infinity } = goal;
  const { label, read } = MEASURES[measure];
  const value = observations && read(observations) / (per ? elementsIn(lesson, per) : 1);
  return {
    label: per ? `${label} per element of ${per}` : label,
    target: describeTarget(goal),
    actual: value === undefined ? undefined : NUMBER.format(value),
    isMet: value !== undefined && value >= atLeast && value <= atMost,
  };
}

function judgeState(label: string, target: string, actual: string | undefined): Criterion {
  return { label, target, actual, isMet: actual === target };
}

function judgeVerdict(verdict: Verdict | undefined): Criterion {
  const isMet = verdict !== undefined && isPass(verdict);
  return { label: "Result", target: "correct", actual: verdict?.replace("-", " "), isMet };
}

/** For a workspace that has a lesson. Throws a LessonError if the lesson itself is at fault. */
export async function assess(subject: Subject): Promise<Assessment> {
  const { workspace, frontend } = subject;
  const reference = defined(workspace.lesson, "a lesson");
  const lesson = findLesson(reference);
  if (workspace.language !== lesson.language) {
    throw new LessonError("This exercise is in the other language. Change the language back.");
  }
  const solution = solutionOf(reference, frontend);
  const problem = problemOf(lesson, solution);
  const trial = await tryOut(asWritten(subject), solution.pipeline, problem);
  const criteria = [
    judgeState("Algorithm", "unchanged", trial.algorithm),
    judgeVerdict(trial.verdict),
    ...lesson.goals.map((goal) => judgeGoal(goal, lesson, trial.observations)),
  ];
  // Resetting the kernels would solve an exercise that is about mending one.
  if (lesson.start.kernels !== undefined) {
    const kernel = workspace.kernels === undefined ? "generated" : "edited";
    criteria.push(judgeState("Kernel", "edited", kernel));
  }
  return {
    isPassed: criteria.every(({ isMet }) => isMet),
    criteria,
    fault: trial.fault,
    problem: describeProblem(problem),
  };
}
