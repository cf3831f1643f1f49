// A benchmark that misses a target says so, runs on, and fails at its end.

export function holdTo(most, value, what) {
  if (value > most) {
    console.error(`MISSED: ${what} is ${value.toFixed(2)}, and the target is ${most}.`);
    process.exitCode = 1;
  }
}
