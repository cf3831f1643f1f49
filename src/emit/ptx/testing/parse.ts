// Reads the PTX that we write, a statement at a time. ptxas judges its syntax; this only takes it apart.

import { fromBits, widthOf } from "./operations.ts";

export function parseLiteral(text: string) {
  const float = /^0([fd])([0-9A-F]+)$/.exec(text);
  return float ? fromBits(BigInt(`0x${float[2]}`), float[1] === "f" ? 32 : 64) : BigInt(text);
}

/** Splits at the commas that no bracket encloses. A list in brackets becomes an array. */
function parseOperands(text: string) {
  return (text.match(/[({][^)}]*[)}]|[^,\s]+/g) ?? []).map((operand) =>
    /^[({]/.test(operand) ? parseOperands(operand.slice(1, -1)) : operand,
  );
}

function parseArray(text: string) {
  const [, space, type, name, length = "1", values = ""] =
    /\.(global|shared|local) (?:\.align \d+ )?\.(\w+) (\w+)(?:\[(\d*)\])?(?: = \{?([^}]*))?/.exec(
      text,
    );
  const bytes = (Number(length) * widthOf(type)) / 8;
  return { space, type, name, bytes, values: parseOperands(values).map(parseLiteral) };
}

function parseRegisters(text: string) {
  const [, type, list] = /^\.reg \.(\w+) (.*)/s.exec(text);
  const [, stem, count] = /^(%\w+)<(\d+)>$/.exec(list) ?? [];
  const names = stem
    ? Array.from({ length: Number(count) }, (_, n) => stem + n)
    : parseOperands(list);
  return names.map((name) => [name, type]);
}

function parseRoutine(head: string, body: string) {
  const declared = [...head.matchAll(/\.(?:reg|param) \.(\w+) ([%\w]+)/g)].map(([, type, name]) => [
    name,
    type,
  ]);
  const routine = {
    name: /(\w+)\(/.exec(head)[1],
    hasResult: head.startsWith(".func ("),
    /** A function's first is its result, if it has one. */
    parameters: declared.map(([name]) => name),
    groupSize: /\.reqntid (.*)/.exec(head)?.[1].split(",").map(Number),
    registers: new Map(declared),
    arrays: [],
    labels: new Map(),
    instructions: [],
  };
  for (const statement of body
    .split(/(?<=[;:])\s*/)
    .map((each) => each.trim())
    .filter(Boolean)) {
    const text = statement.slice(0, -1);
    if (statement.endsWith(":")) {
      routine.labels.set(text, routine.instructions.length);
    } else if (text.startsWith(".reg")) {
      for (const [name, type] of parseRegisters(text)) {
        routine.registers.set(name, type);
      }
    } else if (text.startsWith(".")) {
      routine.arrays.push(parseArray(text));
    } else {
      const [, guard, opcode, operands] = /^(?:@(\S+)\s+)?(\S+)(.*)$/s.exec(text);
      const [name, ...modifiers] = opcode.split(".");
      routine.instructions.push({
        text,
        guard,
        name,
        modifiers,
        operands: parseOperands(operands),
      });
    }
  }
  return routine;
}

export function parsePtx(source: string) {
  const text = source.replace(/\/\/.*/g, "");
  const routines = [...text.matchAll(/^(\.func[^{]*|\.visible \.entry[^{]*)\{(.*?)^\}/gms)];
  const globals = text.match(/^(\.visible )?\.global [^;]*/gm) ?? [];
  return {
    routines: routines.map(([, head, body]) => parseRoutine(head, body)),
    globals: globals.map(parseArray),
  };
}
