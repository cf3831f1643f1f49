// `str` and `repr`.

import { isHalide, type PyValue, type Site, typeNameOf } from "./values.ts";

const ESCAPES: ReadonlyMap<string, string> = new Map([
  ["\\", "\\\\"],
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

export function floatText(value: number): string {
  if (!Number.isFinite(value)) {
    return Number.isNaN(value) ? "nan" : String(value).replace("Infinity", "inf");
  }
  const size = Math.abs(value);
  if (size >= 1e16 || (size < 1e-4 && size > 0)) {
    return value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
  }
  const text = Object.is(value, -0) ? "-0" : String(value);
  return text.includes(".") ? text : `${text}.0`;
}

function quoted(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = [...text].map((character) => ESCAPES.get(character) ?? character).join("");
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

export function toRepr(value: PyValue, site: Site): string {
  if (value === null) {
    return "None";
  }
  switch (typeof value) {
    case "boolean":
      return value ? "True" : "False";
    case "bigint":
      return String(value);
    case "number":
      return floatText(value);
    case "string":
      return quoted(value);
    default: {
      const text = isHalide(value) ? site.runtime.halide.toText(value) : value.repr?.(site);
      site.runtime.budget.allocate(site.span, text?.length ?? 0, 1);
      return text ?? `<${typeNameOf(value)}>`;
    }
  }
}

export function toText(value: PyValue, site: Site): string {
  if (typeof value === "string") {
    return value;
  }
  const isOwn = typeof value === "object" && value !== null && !isHalide(value);
  return (isOwn ? value.text?.(site) : undefined) ?? toRepr(value, site);
}
