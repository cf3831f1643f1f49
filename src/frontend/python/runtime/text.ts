// `str` and `repr`, and the work on strings that takes time by their length.

import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { bitLength } from "./numbers.ts";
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

export function charactersOf(text: string, site: Site): string[] {
  site.runtime.budget.step(site.span, text.length);
  return [...text];
}

/** Charges for one quick pass over a text, as in a search or a copy. */
export function scanned(text: string, site: Site): string {
  site.runtime.budget.step(site.span, text.length);
  return text;
}

/** Refuses a result that is too long as soon as its parts are. */
export function joinTexts<T>(
  items: readonly T[],
  separator: string,
  site: Site,
  textOf: (item: T) => string,
): string {
  let length = 0;
  const parts = items.map((item) => {
    const part = textOf(item);
    length += part.length + separator.length;
    site.runtime.budget.allocate(site.span, length, 5 + ((part.length + separator.length) >> 2));
    return part;
  });
  return parts.join(separator);
}

function quoted(text: string, site: Site): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = charactersOf(text, site)
    .map((character) => ESCAPES.get(character) ?? character)
    .join("");
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

export function toRepr(value: PyValue, site: Site): string {
  if (value === null) {
    return "None";
  }
  const { budget } = site.runtime;
  budget.step(site.span, OBJECT_STEPS);
  switch (typeof value) {
    case "boolean":
      return value ? "True" : "False";
    case "bigint":
      // Decimal digits take longer than any arithmetic.
      budget.step(site.span, 4 * bitLength(value));
      return String(value);
    case "number":
      return floatText(value);
    case "string":
      return quoted(value, site);
    default: {
      const text = budget.call(site.span, () =>
        isHalide(value) ? site.runtime.halide.toText(value) : value.repr?.(site),
      );
      budget.allocate(site.span, text?.length ?? 0);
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
