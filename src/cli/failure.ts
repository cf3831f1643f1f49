// How a command ends when it cannot do its job. Any other exception is our bug.

import { getSystemErrorMap } from "node:util";

export const EXIT = { success: 0, refusal: 1, usage: 2, bug: 70 } as const;

export class Failure extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function refusal(message: string): Failure {
  return new Failure(EXIT.refusal, message);
}

export function misuse(message: string): Failure {
  return new Failure(EXIT.usage, message);
}

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

/** Turns the system's errors, such as a missing file, into a refusal that says what was tried. */
export function attempt<Result>(what: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (!isSystemError(error)) {
      throw error;
    }
    throw refusal(
      `cannot ${what}: ${getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.code}`,
    );
  }
}
