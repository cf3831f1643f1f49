// Prints a Markdown table, with every column but the first to the right.

export function printTable(heads, rows) {
  const rule = heads.map((_, column) => (column === 0 ? "---" : "--:"));
  console.log([heads, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}
