// Raw deflate has no checksum, so a link with one wrong character could open as another program.
// Ours follows the JSON as white space. Any reader passes over that, and a tool that rewrites the
// JSON drops it, where a field would go stale.

import { gzipSync, strToU8 } from "fflate";

const BITS = 32;
const CHECKSUM_LINE = /^\n[ \t]+$/;

/** A line of the CRC-32's bits, the highest first: a space for 0 and a tab for 1. */
function checksumLine(json: string): string {
  // fflate has no CRC-32 to call, but writes one eight bytes from the end of a gzip stream.
  const trailer = gzipSync(strToU8(json), { level: 0 }).slice(-8);
  const bits = new DataView(trailer.buffer).getUint32(0, true).toString(2).padStart(BITS, "0");
  return `\n${bits.replaceAll("0", " ").replaceAll("1", "\t")}`;
}

export function withChecksum(json: string): string {
  return json + checksumLine(json);
}

/** False for a text that has no checksum. */
export function failsChecksum(text: string): boolean {
  const line = text.slice(-BITS - 1);
  return CHECKSUM_LINE.test(line) && line !== checksumLine(text.slice(0, -line.length));
}
