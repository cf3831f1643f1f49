// The methods of `str`.

import { PyDict, pairsOf } from "../runtime/dict.ts";
import { raise } from "../runtime/errors.ts";
import { braceFormat, formatWith } from "../runtime/format.ts";
import type { Native, Natives } from "../runtime/functions.ts";
import { toArray } from "../runtime/iteration.ts";
import { toCount, toStr } from "../runtime/operators.ts";
import { PyList, PyTuple } from "../runtime/sequences.ts";
import { joinTexts, scanned } from "../runtime/text.ts";
import type { PyValue, Site } from "../runtime/values.ts";

/** Several methods take their text apart. */
const CHARACTER_STEPS = 5;

function onText(run: (text: string, site: Site, ...args: PyValue[]) => PyValue): Native {
  return (site, self, ...args) => {
    const text = toStr(self, site);
    site.runtime.budget.step(site.span, CHARACTER_STEPS * text.length);
    return run(text, site, ...args);
  };
}

function split(text: string, site: Site, separator: PyValue, limit: PyValue): PyValue {
  if (separator === "") {
    raise(site, "ValueError", "The separator cannot be empty.");
  }
  const by = separator === null ? undefined : toStr(separator, site);
  const parts = by === undefined ? text.split(/\s+/).filter((part) => part !== "") : text.split(by);
  const most = toCount(limit ?? -1n, site);
  return new PyList(
    most < 0 || parts.length <= most
      ? parts
      : [...parts.slice(0, most), parts.slice(most).join(by ?? " ")],
  );
}

function stripping(left: boolean, right: boolean): Native {
  return onText((text, site, characters) => {
    const isKept = (character: string): boolean =>
      characters === null
        ? /\S/.test(character)
        : !scanned(toStr(characters, site), site).includes(character);
    const all = [...text];
    const kept = all.slice(
      left ? all.findIndex(isKept) : 0,
      right ? all.findLastIndex(isKept) + 1 : undefined,
    );
    return all.some(isKept) ? kept.join("") : "";
  });
}

function testing(test: (text: string, part: string) => boolean): Native {
  return onText((text, site, parts) =>
    (parts instanceof PyTuple ? parts.items : [parts]).some((part) =>
      test(text, toStr(part, site)),
    ),
  );
}

function padding(side: string): Native {
  return onText((text, site, width, fill) =>
    formatWith(
      text,
      `${toStr(fill ?? " ", site)}${side}${Math.max(1, toCount(width, site))}`,
      site,
    ),
  );
}

export const STRING_METHODS: Natives = {
  "join(self, parts)": onText((text, site, parts) =>
    joinTexts(toArray(parts, site), text, site, (part) => toStr(part, site)),
  ),
  "split(self, sep?, maxsplit?)": onText(split),
  "splitlines(self)": onText(
    (text) => new PyList(text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/)),
  ),
  "format(self, *args, **named)": onText((text, site, args, named) =>
    braceFormat(
      text,
      new PyTuple(toArray(args, site)),
      PyDict.of(pairsOf(named, site), site),
      site,
    ),
  ),
  "replace(self, old, new)": onText((text, site, old, replacement) =>
    joinTexts(text.split(toStr(old, site)), toStr(replacement, site), site, String),
  ),
  "strip(self, chars?)": stripping(true, true),
  "lstrip(self, chars?)": stripping(true, false),
  "rstrip(self, chars?)": stripping(false, true),
  "startswith(self, prefix)": testing((text, part) => text.startsWith(part)),
  "endswith(self, suffix)": testing((text, part) => text.endsWith(part)),
  "find(self, part)": onText((text, site, part) => BigInt(text.indexOf(toStr(part, site)))),
  "index(self, part)": onText((text, site, part) => {
    const index = text.indexOf(toStr(part, site));
    return index < 0 ? raise(site, "ValueError", "The substring is not there.") : BigInt(index);
  }),
  "count(self, part)": onText((text, site, part) =>
    BigInt(text.split(toStr(part, site)).length - 1),
  ),
  "lower(self)": onText((text) => text.toLowerCase()),
  "upper(self)": onText((text) => text.toUpperCase()),
  "capitalize(self)": onText((text) => text.charAt(0).toUpperCase() + text.slice(1).toLowerCase()),
  "isdigit(self)": onText((text) => /^\p{Nd}+$/u.test(text)),
  "isalpha(self)": onText((text) => /^\p{L}+$/u.test(text)),
  "ljust(self, width, fill?)": padding("<"),
  "rjust(self, width, fill?)": padding(">"),
  "center(self, width, fill?)": padding("^"),
  "zfill(self, width)": (site, self, width) => padding(">")(site, self, width, "0"),
};
