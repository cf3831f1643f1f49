// The printf family. A value that does not fit its conversion is refused, where C would print junk.

import { bitsOf, isFloat, type ScalarType } from "../../../ir/type.ts";
import { type Conversion, formatValue, stepsFor } from "../../printf.ts";
import { fail } from "../evaluate/machine.ts";
import { characterOf } from "../evaluate/memory.ts";
import type { Arguments } from "../evaluate/native.ts";
import { castNumber, scalarOf, scalarTypeOf } from "../evaluate/numbers.ts";
import { type Entries, functionEntries } from "./entries.ts";
import { MAX_PRECISION, Stream } from "./streams.ts";
import { storeText } from "./strings.ts";

const CONVERSION = /%([-+ #0]*)(\d+|\*)?(?:\.(\d*|\*))?(hh|h|ll|l|z|j|t|L)?(.?)/g;

function integerType(size: string, letter: string, given: ScalarType): ScalarType {
  const bits =
    size === "hh" ? 8 : size === "h" ? 16 : size !== "" && bitsOf(given) === 64 ? 64 : 32;
  return `${letter === "d" || letter === "i" ? "i" : "u"}${bits}`;
}

function formatArgument(
  conversion: Conversion,
  size: string,
  args: Arguments,
  index: number,
): string {
  const { letter } = conversion;
  if (letter === "s" || letter === "c") {
    return formatValue(
      conversion,
      letter === "s" ? args.text(index) : characterOf(args.number(index)),
    );
  }
  if (!/^[diuoxXfFeEgG]$/.test(letter)) {
    fail(args.site, "unsupported", `The conversion %${letter} is not supported.`);
  }
  const value = args.arithmetic(index);
  const wantsFloat = /[feg]/i.test(letter);
  if (wantsFloat !== isFloat(scalarTypeOf(value))) {
    args.reject(index, `${wantsFloat ? "a float" : "an integer"} for %${letter}`);
  }
  const shown = wantsFloat
    ? value
    : castNumber(value, integerType(size, letter, scalarTypeOf(value)));
  return formatValue(conversion, scalarOf(shown));
}

/** Formats the arguments that follow the format at an index. C ignores any that are left over. */
function format(args: Arguments, start: number): string {
  const { machine, span } = args.site;
  let next = start + 1;
  let length = 0;
  const count = (digits: string): number => (digits === "*" ? args.number(next++) : Number(digits));
  args.rest();
  return args
    .text(start)
    .replace(
      CONVERSION,
      (_, flags: string, width = "0", precision?: string, size = "", letter = "") => {
        if (letter === "%") {
          return "%";
        }
        const columns = count(width);
        const digits = precision === undefined ? -1 : count(precision);
        const conversion = {
          flags: columns < 0 ? `${flags}-` : flags,
          width: Math.abs(columns),
          precision:
            digits < 0 ? undefined : letter === "s" ? digits : Math.min(digits, MAX_PRECISION),
          letter,
        };
        machine.budget.allocate(span, conversion.width, stepsFor(conversion));
        const text = formatArgument(conversion, size, args, next++);
        length += text.length;
        machine.budget.allocate(span, length, 0);
        return text;
      },
    );
}

function streamAt(args: Arguments, index: number): Stream {
  const stream = args.value(index);
  return stream instanceof Stream ? stream : args.reject(index, "stdout or stderr");
}

function print(stream: Stream, text: string, { site }: Arguments): number {
  stream.write(text, site);
  return text.length;
}

export const STDIO: Entries = functionEntries({
  printf: (args) => print(new Stream("stdout"), format(args, 0), args),
  fprintf: (args) => print(streamAt(args, 0), format(args, 1), args),
  puts: (args) => print(new Stream("stdout"), `${args.text(0)}\n`, args),
  fputs: (args) => print(streamAt(args, 1), args.text(0), args),
  putchar: (args) => print(new Stream("stdout"), characterOf(args.number(0)), args),
  fflush: (args) => print(streamAt(args, 0), "", args),
  sprintf(args) {
    const text = format(args, 1);
    storeText(args.pointer(0), text, args);
    return text.length;
  },
  snprintf(args) {
    const text = format(args, 2);
    if (args.number(1) > 0) {
      storeText(args.pointer(0), text.slice(0, args.number(1) - 1), args);
    }
    return text.length;
  },
});
