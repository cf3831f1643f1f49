// Tells an edit of a text from another text altogether.

/** Whether most lines of `text` are in `other`. Those with no word in them do not count. */
export function isMostlyIn(text: string, other: string): boolean {
  const known = new Set(other.split("\n"));
  const lines = text.split("\n").filter((line) => /\w/.test(line));
  return 2 * lines.filter((line) => known.has(line)).length > lines.length;
}
