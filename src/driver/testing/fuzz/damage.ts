// Damages a valid text at random. Most kinds of damage keep the syntax, since only such a text gets
// past the parser.

import type { Dice } from "../../../lower/testing/random/dice.ts";

const NUMBERS =
  "0 1 2 3 7 -1 -5 255 65536 1000000 2147483647 4294967296 -2147483648 18446744073709551615 0.5 1e40".split(
    " ",
  );
const OPERATORS = "+ - * / % < <= == != & | ^ << >> && || = += *= , ** // !".split(" ");
const STRANGERS = [
  ..."constructor __proto__ prototype toString __class__ größe".split(" "),
  ...["\0", "\r", "\t", "\n", "\\", '"', "'", "\u00a0", "\u201c", "\ufeff", "\ud83d", "😀"],
  ...["/*", "#", "##", "...", "```", "{}", "[]", "()", '""', "<>", "::"],
];

/** Replaces one of the pieces that match. */
function replace(text: string, pattern: RegExp, dice: Dice, change: (old: string) => string) {
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) {
    return text;
  }
  const { index, 0: old } = dice.pick(matches);
  return text.slice(0, index) + change(old) + text.slice(index + old.length);
}

function pick(text: string, pattern: RegExp, dice: Dice): string {
  return dice.pick(text.match(pattern) ?? [""]);
}

const WORD = /\b[A-Za-z_]\w*/g;
const PIECE = /\w+|\S/g;
const LINE = /^.+\n/gm;
const CALLEE = /\b\w+(?=\()/g;
const METHOD = /(?<=\.)\w+(?=\()/g;
const METHOD_CALL = /\.\w+\([^()]*\)/g;
const ARGUMENT = /(?<=[(,[] ?)[^(),[\]\n]+(?=[),\]])/g;

/** `donor` is another valid text of the same language. */
type Damage = (text: string, donor: string, dice: Dice) => string;

function swapping(pattern: RegExp): Damage {
  return (text, _, dice) => replace(text, pattern, dice, () => pick(text, pattern, dice));
}

function borrowing(pattern: RegExp): Damage {
  return (text, donor, dice) => replace(text, pattern, dice, () => pick(donor, pattern, dice));
}

function deleting(pattern: RegExp): Damage {
  return (text, _, dice) => replace(text, pattern, dice, () => "");
}

function repeating(pattern: RegExp): Damage {
  return (text, _, dice) => replace(text, pattern, dice, (old) => old + pick(text, pattern, dice));
}

function choosing(pattern: RegExp, choices: readonly string[]): Damage {
  return (text, _, dice) => replace(text, pattern, dice, () => dice.pick(choices));
}

const DAMAGES: readonly Damage[] = [
  ...[WORD, PIECE, ARGUMENT, ARGUMENT, METHOD].map(swapping),
  ...[WORD, CALLEE, METHOD, METHOD_CALL, ARGUMENT, LINE].map(borrowing),
  ...[PIECE, LINE, METHOD_CALL, /, ?[^(),[\]\n]+/g].map(deleting),
  ...[PIECE, LINE, METHOD_CALL].map(repeating),
  choosing(/\b\d+\b/g, NUMBERS),
  choosing(ARGUMENT, NUMBERS),
  choosing(/(?<= )[-+*/%<>=&|^]+(?= )/g, OPERATORS),
  choosing(PIECE, STRANGERS),
  (text, _, dice) => text.slice(0, dice.between(0, text.length)),
];

export function damage(text: string, donors: readonly string[], dice: Dice): string {
  const once = dice.pick(DAMAGES)(text, dice.pick(donors), dice);
  return dice.chance(25) ? damage(once, donors, dice) : once;
}
