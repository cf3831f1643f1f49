// A Program between two passes, as text to read. Nothing parses it. What is very long is cut short.

import type { Expr, Message } from "../ir/expr.ts";
import { type Listing, Writer } from "../ir/listing.ts";
import type { Func } from "../ir/pipeline.ts";
import type { Block, For, Launch, Stmt } from "../ir/stmt.ts";
import { typeName } from "../ir/type.ts";
import { formatShape } from "../lower/gpu/extract.ts";
import type { Program } from "../lower/program.ts";
import { LOOP_KEYWORDS, PLACES } from "./loop-nest.ts";
import { plainName, sketchExpr } from "./loop-nest-text.ts";

const MAX_LINES = 4000;
const MAX_NODES = 250;

const TRANSFERS = {
  copy: "copy to",
  join: "join on",
  reserve: "reserve on",
  written: "written on",
};

function text(expr: Expr): string {
  return sketchExpr(expr, MAX_NODES);
}

function list(exprs: readonly Expr[]): string {
  return exprs.map(text).join(", ");
}

function element({ name }: { readonly name: string }, indices: readonly Expr[]): string {
  return name + indices.map((index) => `[${text(index)}]`).join("");
}

function quoted(message: Message): string {
  return JSON.stringify(message.map((part) => (typeof part === "string" ? part : "…")).join(""));
}

function loopHead({ mode, variable, min, extent, step }: For): string {
  const stride = step === 1 ? "" : ` step ${step}`;
  return `${LOOP_KEYWORDS[mode]} ${variable.name} from ${text(min)} [${text(extent)}]${stride}:`;
}

function launchHead({ kernel, groups }: Launch): string {
  return `launch ${kernel.name} [${list(groups)}] groups of ${formatShape(kernel.groupSize)}:`;
}

/** A statement's first line. */
function headOf(stmt: Stmt): string {
  switch (stmt.kind) {
    case "let":
      return `let ${stmt.variable.name} = ${text(stmt.value)}`;
    case "for":
      return loopHead(stmt);
    case "if":
      return `if ${text(stmt.condition)}:`;
    case "store":
      return `${element(stmt.buffer, stmt.indices)} = ${text(stmt.value)}`;
    case "atomic": {
      const how = typeof stmt.update === "string" ? stmt.update : `from ${stmt.update.name} to`;
      return `atomic ${element(stmt.buffer, stmt.indices)} ${how} ${text(stmt.value)}`;
    }
    case "allocate": {
      const { buffer, extents, memory } = stmt;
      return `allocate ${typeName(buffer.type)} ${element(buffer, extents)} in ${PLACES[memory]}`;
    }
    case "free":
      return `free ${stmt.buffer.name}`;
    case "transfer":
    case "move": {
      const { name } = stmt.kind === "move" ? stmt.source : stmt.buffer;
      const rows = stmt.rows ? ` [${text(stmt.rows.first)} to ${text(stmt.rows.last)}]` : "";
      return `${TRANSFERS[stmt.action]} ${stmt.side}: ${name}${rows}  # ${stmt.why}`;
    }
    case "launch":
      return launchHead(stmt);
    case "barrier":
      return `barrier  # ${stmt.why}`;
    case "check":
      return `check ${text(stmt.condition)}`;
    case "return":
      return "return";
    case "print":
      return `print ${quoted(stmt.message)}`;
    case "comment":
      return `# ${stmt.text}`;
    case "realize": {
      const box = stmt.box.map(({ min, max }) => `${text(min)} to ${text(max)}`);
      return `store ${stmt.func.name} [${box.join(", ")}]`;
    }
    case "produce":
      return `produce ${stmt.func.name}:`;
    case "provide":
      return `${stmt.func.name}(${list(stmt.args)}) = ${list(stmt.values)}`;
  }
}

function writeBlock(writer: Writer, block: Block): void {
  const nest = (inner: Block): void => writer.indented(() => writeBlock(writer, inner));
  for (const stmt of block) {
    if (writer.listing.length > MAX_LINES) {
      return;
    }
    writer.line(stmt.origin, plainName(headOf(stmt)));
    if (stmt.kind === "launch") {
      nest(stmt.kernel.body);
    } else if ("body" in stmt) {
      nest(stmt.body);
    } else if (stmt.kind === "if") {
      nest(stmt.ifTrue);
      if (stmt.ifFalse.length > 0) {
        writer.line(stmt.origin, "else:");
        nest(stmt.ifFalse);
      }
    }
  }
}

function writeDefinitions(writer: Writer, { id, stages }: Func): void {
  for (const [stage, { definition }] of stages.entries()) {
    const { args, values, predicates, span } = definition;
    const where = predicates.length > 0 ? ` where ${list(predicates)}` : "";
    const line = `${id.name}(${list(args)}) = ${list(values)}${where}`;
    writer.line({ span, func: id, stage }, plainName(line));
  }
}

/** The definitions are shown until there are loops that compute them. */
export function emitProgram({ pipeline, body }: Pick<Program, "pipeline" | "body">): Listing {
  const writer = new Writer();
  writeBlock(writer, body);
  if (writer.listing.every(({ origin }) => origin?.func === undefined)) {
    for (const func of pipeline.funcs.values()) {
      writeDefinitions(writer, func);
    }
  }
  if (writer.listing.length > MAX_LINES) {
    writer.line(undefined, `# Only the first ${MAX_LINES} lines are shown.`);
  }
  return writer.listing;
}
