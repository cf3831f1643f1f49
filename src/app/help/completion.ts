// What may follow the cursor in a Halide program. It reads the text alone, since a line that is
// being typed seldom compiles.

import type { Language } from "../../frontend/frontend.ts";

export interface Completion {
  readonly name: string;
  readonly kind: "user" | "member" | "api";
  /** The class of a user's name, or the class that has the member. */
  readonly owner?: string;
}

export interface Request {
  readonly language: Language;
  /** As `apiNames` gives them. */
  readonly api: readonly string[];
  /** The text on both sides of the word being typed. */
  readonly before: string;
  readonly after: string;
}

const NAME = /[\p{L}_][\p{L}\p{N}_]*/u.source;
/** An unfinished one counts too. */
const COMMENTS_AND_STRINGS = {
  cpp: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'/g,
  python: /#.*|("""|''')[\s\S]*?(?:\1|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/g,
};
/** Marks the cursor while comments and strings are taken out. */
const CURSOR = "\0";
const PYTHON_SPELLINGS = new Map([
  ["in", "in_"],
  ["async", "async_"],
]);
const PYTHON_MAKERS = new Map([
  ["vars", "Var"],
  ["funcs", "Func"],
  ["InputBuffer", "Input"],
  ["InputScalar", "Input"],
  ["OutputBuffer", "Output"],
]);
/** Classes that also answer to the members of others. */
const DELEGATES = new Map([
  ["Input", ["ImageParam", "Param"]],
  ["Output", ["Func", "OutputImageParam"]],
]);

function withoutBrackets(text: string): string {
  const stripped = text.replace(/\([^()]*\)|\{[^{}]*\}|<[^<>]*>/g, " ");
  return stripped === text ? text : withoutBrackets(stripped);
}

/** Each name with the class that it is declared as, as in `Func f("f"), g;`. */
function cppDeclarations(code: string, classes: ReadonlySet<string>): [string, string][] {
  const starts = [...code.matchAll(new RegExp(`${NAME}(?=[\\s<&])`, "gu"))];
  return starts.flatMap(({ 0: owner, index }) => {
    const rest = classes.has(owner) ? code.slice(index + owner.length).split(";", 1) : [];
    return withoutBrackets(rest.join(""))
      .split(",")
      .flatMap((declarator): [string, string][] => {
        const name = new RegExp(`^[\\s&]*(${NAME})\\s*(?:$|[=)])`, "u").exec(declarator)?.[1];
        return name ? [[name, owner]] : [];
      });
  });
}

/** The same for `x, y = hl.Var("x"), hl.Var("y")`. */
function pythonDeclarations(code: string, classes: ReadonlySet<string>): [string, string][] {
  const assignment = new RegExp(`^\\s*(${NAME}(?:, *${NAME})*) *= *(?:\\w+\\.)?(\\w+)\\(`, "gmu");
  return [...code.matchAll(assignment)].flatMap(([, names = "", maker = ""]) => {
    const owner = PYTHON_MAKERS.get(maker) ?? maker;
    return classes.has(owner) ? names.split(/, */).map((n): [string, string] => [n, owner]) : [];
  });
}

class Vocabulary {
  readonly #language: Language;
  /** The names at the top are the members of "". */
  readonly #members = new Map<string, string[]>();

  constructor({ language, api }: Request) {
    this.#language = language;
    for (const path of api) {
      const [name = "", owner = ""] = path.split("::").toReversed();
      const names = this.#members.get(owner) ?? [];
      this.#members.set(owner, names);
      names.push(name);
    }
  }

  get classes(): ReadonlySet<string> {
    return new Set(this.#members.get("")?.filter((name) => /^[A-Z]/.test(name)));
  }

  membersOf(owner: string): Completion[] {
    return [owner, ...(DELEGATES.get(owner) ?? [])].flatMap((holder) =>
      (this.#members.get(holder) ?? []).map((name): Completion => {
        const spelt = this.#spell(name);
        return holder ? { name: spelt, kind: "member", owner } : { name: spelt, kind: "api" };
      }),
    );
  }

  #spell(name: string): string {
    return this.#language === "python"
      ? (PYTHON_SPELLINGS.get(name) ?? name)
      : name.replace(/(?<=[a-z])_$/, "");
  }
}

function candidates(request: Request, before: string, code: string): Completion[] {
  const vocabulary = new Vocabulary(request);
  const isPython = request.language === "python";
  const declared = new Map(
    (isPython ? pythonDeclarations : cppDeclarations)(code, vocabulary.classes),
  );
  const own = [...code.matchAll(new RegExp(`(?<![.:\\p{L}\\p{N}_])${NAME}`, "gu"))].map(
    ([name]): Completion => ({ name, kind: "user", owner: declared.get(name) }),
  );
  const access = new RegExp(`(${NAME}|[)\\]])\\s*(?:\\.|::|->)$`, "u").exec(before.slice(-200));
  const receiver = access?.[1];
  if (receiver === undefined) {
    return [...own, ...(isPython ? [] : vocabulary.membersOf(""))];
  }
  const module = /import halide as (\w+)/.exec(code)?.[1] ?? "hl";
  if ([module, "halide", "Halide"].includes(receiver)) {
    return vocabulary.membersOf("");
  }
  if (receiver === "self" || receiver === "this") {
    return own;
  }
  const members = vocabulary.membersOf(declared.get(receiver) ?? receiver);
  // What a call gives, or a name of no known class, is most often a Func that is being scheduled.
  const isUnknown = members.length === 0 && !before.endsWith("::");
  return isUnknown ? [...vocabulary.membersOf("Stage"), ...vocabulary.membersOf("Func")] : members;
}

/** Nothing in a comment, a string or a number. Each name comes once. */
export function complete(request: Request): Completion[] {
  const text = request.before + CURSOR + request.after;
  const code = text.replace(COMMENTS_AND_STRINGS[request.language], " ");
  const before = code.slice(0, code.indexOf(CURSOR));
  if (!code.includes(CURSOR) || /\b\d+\.?$/.test(before.slice(-40))) {
    return [];
  }
  const found = candidates(request, before, code.replace(CURSOR, ""));
  return [...new Map(found.map((completion) => [completion.name, completion])).values()];
}
