// `%`, `format` and the format specifications of f-strings.

import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { type Conversion, formatValue, stepsFor } from "../../printf.ts";
import { getAttribute } from "./attributes.ts";
import { PyDict } from "./dict.ts";
import { raise, unsupported } from "./errors.ts";
import { toArray } from "./iteration.ts";
import { floatToInt, meteredInt } from "./numbers.ts";
import { isNumeric, toCount, toFloat, toInt } from "./operators.ts";
import { PyTuple } from "./sequences.ts";
import { charactersOf, floatText, joinTexts, toRepr, toText } from "./text.ts";
import { type PyValue, plain, type Site } from "./values.ts";

const CONVERSION = /%(?:\((\w+)\))?([-+ #0]*)(\d{0,4})(?:\.(\d{0,3}))?l?(.?)/gs;
const SPECIFICATION =
  /^(?:(.)?([<>^]))?([-+ ])?(#)?(0)?(\d{0,4})([,_])?(?:\.(\d{1,3}))?([bdeEfFgGosxX%])?$/su;

export function character(code: PyValue, site: Site): string {
  const point = toCount(code, site);
  return point >= 0 && point <= 0x10ffff
    ? String.fromCodePoint(point)
    : raise(site, "ValueError", `No character has the code ${point}.`);
}

function convert(conversion: Conversion, value: bigint | number | string, site: Site): string {
  site.runtime.budget.step(site.span, stepsFor(conversion));
  return formatValue(conversion, typeof value === "bigint" ? meteredInt(value, site) : value);
}

/** Replaces each match, which is one field of a template. */
function fillFields(
  template: string,
  pattern: RegExp,
  site: Site,
  fill: (match: RegExpExecArray) => string,
): string {
  let end = 0;
  site.runtime.budget.step(site.span, OBJECT_STEPS + template.length);
  const filled = joinTexts([...template.matchAll(pattern)], "", site, (match) => {
    const before = template.slice(end, match.index);
    site.runtime.budget.step(site.span, OBJECT_STEPS);
    end = match.index + match[0].length;
    return before + fill(match);
  });
  return filled + template.slice(end);
}

function convertForPercent(letter: string, value: PyValue, site: Site): bigint | number | string {
  const own = plain(value);
  if (letter === "s" || letter === "r") {
    return letter === "s" ? toText(value, site) : toRepr(value, site);
  }
  if (letter === "c") {
    return typeof own === "string" ? own : character(own, site);
  }
  if (/^[diuoxX]$/.test(letter)) {
    return typeof own === "number" ? floatToInt(own, site) : toInt(value, site);
  }
  return /^[eEfFgG]$/.test(letter)
    ? toFloat(value, site)
    : raise(site, "ValueError", `%${letter} is not a conversion.`);
}

export function percentFormat(template: string, values: PyValue, site: Site): string {
  const queue = values instanceof PyTuple ? toArray(values, site).reverse() : [values];
  const next = (): PyValue =>
    queue.length > 0
      ? (queue.pop() ?? null)
      : raise(site, "TypeError", "The format string needs more values.");
  const text = fillFields(template, CONVERSION, site, (match) => {
    const [, key, flags = "", width, digits, letter = ""] = match;
    if (letter === "%") {
      return letter;
    }
    const value = key !== undefined && values instanceof PyDict ? values.item(key, site) : next();
    const precision = digits === undefined ? undefined : Number(digits);
    const conversion = { flags, width: Number(width), precision, letter };
    return convert(conversion, convertForPercent(letter, value, site), site);
  });
  if (queue.length > 0 && !(values instanceof PyDict)) {
    raise(site, "TypeError", "The format string is given more values than it uses.");
  }
  return text;
}

function formatNumber(
  value: bigint | number,
  flags: string,
  precision: number | undefined,
  letter: string | undefined,
  site: Site,
): string {
  const print = (as: string, number: bigint | number): string =>
    convert({ flags, width: 0, precision, letter: as }, number, site);
  if (letter === "%") {
    return `${print("f", Number(value) * 100)}%`;
  }
  if (letter === "b") {
    return toInt(value, site)
      .toString(2)
      .replace(/^-?/, flags.includes("#") ? "$&0b" : "$&");
  }
  if (letter !== undefined) {
    return print(letter, "doxX".includes(letter) ? toInt(value, site) : Number(value));
  }
  if (typeof value === "bigint") {
    return print("d", value);
  }
  const sign = value >= 0 ? flags.replace(/[-#]/g, "") : "";
  return precision === undefined
    ? sign + floatText(value)
    : print("g", value).replace(/^[-+ ]?\d+$/, "$&.0");
}

function align(text: string, side: string, fill: string, width: number, site: Site): string {
  const spare = Math.max(0, width - charactersOf(text, site).length);
  site.runtime.budget.step(site.span, OBJECT_STEPS + spare);
  const before = { "<": 0, ">": spare }[side] ?? Math.floor(spare / 2);
  return fill.repeat(before) + text + fill.repeat(spare - before);
}

export function formatWith(value: PyValue, specification: string, site: Site): string {
  if (specification === "") {
    return toText(value, site);
  }
  const parts =
    SPECIFICATION.exec(specification) ??
    raise(site, "ValueError", `"${specification}" is not a format specification.`);
  const [, fill, side, sign = "", mark = "", zero, width, separator, digits, letter] = parts;
  const precision = digits === undefined ? undefined : Number(digits);
  const own = plain(value);
  if (!isNumeric(own) && (letter ?? "s") === "s") {
    return align(
      toText(value, site).slice(0, precision),
      side ?? "<",
      fill ?? " ",
      Number(width),
      site,
    );
  }
  const number =
    typeof own === "bigint" || typeof own === "boolean" ? BigInt(own) : toFloat(own, site);
  const text = formatNumber(number, sign + mark, precision, letter, site).replace(/\d+/, (whole) =>
    separator === undefined ? whole : whole.replace(/\B(?=(\d{3})+$)/g, separator),
  );
  if (zero !== undefined && side === undefined) {
    return text.replace(
      /^[-+ ]?(0[bxX])?/,
      (prefix) => prefix + "0".repeat(Math.max(0, Number(width) - text.length)),
    );
  }
  return align(text, side ?? ">", fill ?? zero ?? " ", Number(width), site);
}

/** `str.format`. */
export function braceFormat(template: string, args: PyTuple, named: PyDict, site: Site): string {
  let next = 0n;
  const fill = (text: string): string =>
    fillFields(text, /\{\{|\}\}|\{((?:[^{}]|\{\w*\})*)\}/g, site, ([whole, field]) => {
      if (field === undefined) {
        return whole.charAt(0);
      }
      const [, name = "", attribute, conversion, specification = ""] =
        /^(\w*)(?:\.(\w+))?(?:!([rs]))?(?::(.*))?$/s.exec(field) ??
        unsupported(site, `The field {${field}}`, "Use an f-string.");
      const owner = /^\d*$/.test(name)
        ? args.item(name === "" ? next++ : BigInt(name), site)
        : named.item(name, site);
      const value = attribute === undefined ? owner : getAttribute(owner, attribute, site);
      return formatWith(converted(value, conversion, site), fill(specification), site);
    });
  return fill(template);
}

/** Applies `!r` or `!s`. */
export function converted(value: PyValue, conversion: string | undefined, site: Site): PyValue {
  if (conversion === undefined) {
    return value;
  }
  return conversion === "s" ? toText(value, site) : toRepr(value, site);
}
