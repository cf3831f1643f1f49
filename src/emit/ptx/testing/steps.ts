// Turns each instruction of a routine into a function of a thread's frame. A step may return a
// label to go to, or one of the signals.

import { ARITHMETIC, fitter, fromBits, operationFor, toBits, widthOf } from "./operations.ts";
import { parseLiteral } from "./parse.ts";

export const BARRIER = Symbol("barrier");
export const RETURN = Symbol("return");

/** A register that nothing has set holds these bits. */
const POISON = 0x7ff5a5a57fa5a5a5n;

function reader(routine, operand: string) {
  if (/^-?\d/.test(operand)) {
    const value = parseLiteral(operand);
    return () => value;
  }
  const type = routine.registers.get(operand);
  if (!type && /^%[^.]*$/.test(operand)) {
    throw new Error(`${operand} is not declared`);
  }
  const unset = type?.[0] === "f" ? fromBits(POISON, widthOf(type)) : POISON;
  return ({ names }) => names.get(operand) ?? unset;
}

/** Bits go into a register as that register's kind of value. */
function setter(routine, register: string) {
  const type = routine.registers.get(register);
  const width = widthOf(type);
  return ({ names }, value) => {
    if (type === "pred") {
      names.set(register, Boolean(value));
    } else if (type[0] === "f") {
      names.set(register, typeof value === "bigint" ? fromBits(value, width) : value);
    } else {
      names.set(register, toBits(value, width));
    }
  };
}

function addresser(routine, operand: string) {
  const [base, offset = "0"] = operand.slice(1, -1).split("+");
  const [read, distance] = [reader(routine, base), BigInt(offset)];
  return (frame) => read(frame) + distance;
}

function memoryStep(routine, { name, modifiers, operands }) {
  const space = modifiers.find((each) => ["global", "shared", "local"].includes(each));
  const type = modifiers.at(-1);
  const givesValue = name === "ld" || name === "atom";
  const address = addresser(routine, operands[givesValue ? 1 : 0]);
  const sets = givesValue ? [operands[0]].flat().map((each) => setter(routine, each)) : [];
  const sources = operands
    .slice(givesValue ? 2 : 1)
    .flat()
    .map((each) => reader(routine, each));
  return (frame) => {
    const [memory, at] = [frame.spaces[space], address(frame)];
    const values = sources.map((read) => read(frame));
    const old = name === "st" ? [] : memory.read(at, type, sets.length || 1);
    if (name === "st") {
      memory.write(at, type, values);
    } else if (name === "red") {
      memory.write(at, type, [ARITHMETIC[modifiers[1]](old[0], fitter(type)(values[0]))]);
    } else if (modifiers.includes("exch")) {
      memory.write(at, type, values);
    } else if (name === "atom" && old[0] === toBits(values[0], widthOf(type))) {
      memory.write(at, type, [values[1]]);
    }
    for (const [lane, set] of sets.entries()) {
      set(frame, old[lane]);
    }
  };
}

function callStep(routine, operands) {
  const [callee, list] = operands.slice(-2);
  const set = operands.length > 2 ? setter(routine, operands[0][0]) : undefined;
  const args = list.map((each) => reader(routine, each));
  return (frame) => {
    const result = frame.call(
      callee,
      args.map((read) => read(frame)),
    );
    set?.(frame, result);
  };
}

function registerStep(routine, { name, modifiers, operands: [target, ...rest] }) {
  const set = setter(routine, target);
  const sources = rest.map((each) => reader(routine, each.replace(/^\[|\]$/g, "")));
  if (name === "mov" || name === "cvta" || name === "ld") {
    // A generic address is the same as a global one, and local arrays live in global memory.
    return (frame) => set(frame, sources[0](frame));
  }
  const width = /^b\d/.test(modifiers.at(-1)) ? widthOf(modifiers.at(-1)) : 0;
  const asOperand = (value) => (width && typeof value === "number" ? toBits(value, width) : value);
  const readers = sources.map((read) => (frame) => asOperand(read(frame)));
  const operate = operationFor(name, modifiers, readers);
  return (frame) => set(frame, operate(frame));
}

function plainStep(routine, instruction) {
  const { name, modifiers, operands } = instruction;
  switch (name) {
    case "bra":
      return () => routine.labels.get(operands[0]);
    case "bar":
      return () => BARRIER;
    case "ret":
      return () => RETURN;
    case "trap":
      return () => {
        throw new Error("The kernel has trapped.");
      };
    case "membar":
      return () => undefined;
    case "call":
      return callStep(routine, operands);
    default: {
      const isAccess = ["ld", "st", "red", "atom"].includes(name) && modifiers[0] !== "param";
      return (isAccess ? memoryStep : registerStep)(routine, instruction);
    }
  }
}

export function stepsOf(routine) {
  return routine.instructions.map((instruction) => {
    const step = plainStep(routine, instruction);
    const { guard } = instruction;
    if (!guard) {
      return step;
    }
    const [holds, wanted] = [reader(routine, guard.replace("!", "")), !guard.startsWith("!")];
    return (frame) => (Boolean(holds(frame)) === wanted ? step(frame) : undefined);
  });
}
