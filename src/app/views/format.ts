// Numbers as the panels show them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB"];

/** Three digits, or the whole part if that has more. A quotient of nothing is a dash. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) {
    return "–";
  }
  return (value >= 1000 ? WHOLE : SHORT).format(value);
}

export function formatBytes(bytes: number): string {
  const power = BYTE_UNITS.findLastIndex((_, index) => index === 0 || bytes >= 1024 ** index);
  return `${formatNumber(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

/** A browser's clock ticks in tenths of a millisecond at best. */
export function formatTime(ms: number): string {
  if (ms >= 1000) {
    return `${formatNumber(ms / 1000)} s`;
  }
  return ms < 0.05 ? "< 0.1 ms" : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
}

/** `16×10`, without trailing dimensions of 1. */
export function formatGrid(sizes: readonly number[]): string {
  return sizes.slice(0, Math.max(1, sizes.findLastIndex((size) => size > 1) + 1)).join("×");
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}
