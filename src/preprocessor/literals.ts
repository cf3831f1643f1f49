// The values of integer, character and string literals.

const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/;

export interface IntegerLiteral {
  readonly value: bigint;
  readonly isDecimal: boolean;
  readonly isUnsigned: boolean;
  readonly isLong: boolean;
}

export function parseInteger(text: string): IntegerLiteral | undefined {
  const [, digits, suffix = ""] = INTEGER.exec(text.toLowerCase().replaceAll("'", "")) ?? [];
  if (digits === undefined) {
    return undefined;
  }
  return {
    value: BigInt(digits.replace(/^0(?=\d)/, "0o")),
    isDecimal: !digits.startsWith("0"),
    isUnsigned: suffix.includes("u"),
    isLong: suffix.includes("l"),
  };
}

const ESCAPES: ReadonlyMap<string, string> = new Map([
  ["a", "\x07"],
  ["b", "\b"],
  ["f", "\f"],
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
  ["v", "\v"],
]);

/** What stands between the quotes of a string or character literal, with its escapes resolved. */
export function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(x[\da-fA-F]{1,2}|u[\da-fA-F]{4}|[0-7]{1,3}|.)/g, (_, code: string) => {
      if (/^[xu]./.test(code)) {
        return String.fromCharCode(Number.parseInt(code.slice(1), 16));
      }
      const isOctal = /^[0-7]/.test(code);
      return isOctal ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES.get(code) ?? code);
    });
}
