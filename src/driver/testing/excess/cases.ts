// Inputs that pass a limit. Each must be refused by that limit, on its last line.

import type { LimitName } from "../../../ir/limits.ts";

export interface Excess {
  readonly language: "cpp" | "python" | "opencl";
  readonly name: string;
  readonly text: string;
  readonly limit: LimitName;
}

type Row = readonly [name: string, limit: LimitName, text: string];

function repeat(count: number, make: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => make(index)).join("");
}

function nest(open: string, middle: string, close: string, depth: number): string {
  return open.repeat(depth) + middle + close.repeat(depth);
}

const DOUBLING = repeat(40, (n) => `#define M${n + 1} M${n} M${n}\n`);

/** C++ and OpenCL C share the preprocessor. */
const PREPROCESSOR: readonly Row[] = [
  ["a long file", "sourceLength", " ".repeat(2_000_000)],
  ["many tokens", "tokens", ";".repeat(900_000)],
  ["macros that double", "macroExpansion", `#define M0\n${DOUBLING}M40`],

  ["arguments that double", "macroExpansion", `#define D(a) a a\n${nest("D(", "1", ")", 40)}`],
  [
    "names that double",
    "macroExpansion",
    `#define J(a) a##a\n#define D(a) J(a)\n${nest("D(", "x", ")", 40)}`,
  ],
  ["macros in macros", "macroNesting", `#define I(a) a\n${nest("I(", "1", ")", 500)}`],
  ["long arguments in macros", "macroExpansion", `#define I(a) a\n${nest("I(", "1", ")", 30_000)}`],
  ["a long condition", "conditionLength", `#if ${nest("(", "1", ")", 5000)}`],
];

const CPP: readonly Row[] = [
  ["an endless loop", "steps", "while (true) {}"],
  ["an endless sum", "steps", "double a = 0; for (int64_t i = 0; i >= 0; i++) a += i * 0.5;"],
  ["a long statement in a loop", "steps", `int a = 0; for (;;) a = ${"a + ".repeat(400)}1;`],
  ["calls that double", "steps", "int f(int n) { return n ? f(n - 1) + f(n - 1) : 1; } f(60);"],
  ["endless printing", "steps", 'for (;;) printf("%g\\n", 1e-300);'],
  ["endless throwing", "steps", "for (;;) try { std::vector<int>().at(0); } catch (...) {}"],
  ["endless recursion", "callDepth", "int f(int n) { return f(n + 1); } int a = f(0);"],
  ["endless instantiation", "callDepth", "template<int N> struct A : A<N + 1> {}; A<0> a;"],
  ["a class that holds itself", "callDepth", "struct A { A a; }; A a;"],
  [
    "types that double",
    "steps",
    "template<class T> void f(T t) { f(std::make_pair(t, t)); } f(1);",
  ],
  ["a huge vector", "elements", "std::vector<int> v(1000000000);"],
  ["a huge array", "elements", "float a[100000][100000];"],
  ["a huge malloc", "elements", "void *p = malloc(1ull << 40);"],
  ["a wide field", "elements", 'printf("%2000000000d", 1);'],
  ["a string that doubles", "elements", 'std::string s = "a"; for (;;) s += s;'],
  ["a string that grows", "steps", 'std::string s; for (;;) { s += "a"; s[0] = s.back(); }'],
  ["many vectors", "steps", "std::vector<std::vector<double>> v(10000, std::vector<double>(1e6));"],
  ["many small vectors", "steps", "std::vector<std::vector<int>> v(16000000);"],
  ["many rows", "steps", "char a[16000000][1];"],
  ["many objects", "steps", "struct A { int a, b, c, d; }; std::vector<A> v(16000000);"],
  ["a linked list", "steps", "struct A { A *next; }; A *a = nullptr; for (;;) a = new A{a};"],
  ["a growing map", "steps", "std::map<int, int> m; for (int i = 0;; i--) m[i] = i;"],
  [
    "a stuck iterator",
    "steps",
    "std::set<int> s{1, 2}; for (auto i = s.begin(); i != s.end();) *i;",
  ],
  ["endless sorting", "steps", "std::vector<int> v(1e6); for (;;) std::sort(v.begin(), v.end());"],
  [
    "endless filling",
    "steps",
    "std::vector<int> v(1e7); for (;;) std::fill(v.begin(), v.end(), 1);",
  ],
  ["deep brackets", "bracketNesting", `int a = ${nest("(", "1", ")", 5000)};`],
  ["a long sum", "nesting", `int a = ${"1 + ".repeat(5000)}1;`],
  ["many statements", "parserSteps", "a < b;".repeat(90_000)],
  ["many Funcs", "steps", "Var x; for (;;) { Func f; f(x) = x; }"],
  ["many updates", "steps", "Var x; Func f; f(x) = x; for (;;) f(x) += 1;"],
  ["many splits", "splits", "Var x; Func f; f(x) = x; for (;;) f.split(x, x, Var(), 2);"],
  ["a growing Expr", "steps", "Var x; Expr e = x; for (;;) e = e * x + 1;"],
  ["a huge Buffer", "bufferBytes", "Buffer<float> b(100000, 100000);"],
  [
    "many Buffers",
    "steps",
    "std::vector<Buffer<int>> v; for (;;) v.push_back(Buffer<int>(1 << 20));",
  ],
  ["endless Buffer fills", "steps", "Buffer<int> b(1000, 1000); for (;;) b.fill(1);"],
  ["a huge output", "bufferBytes", "Var x, y; Func f; f(x, y) = x; f.realize({100000, 100000});"],
  [
    "a huge intermediate",
    "bufferBytes",
    "Var x; Func f, g; f(x) = x; g(x) = f(x * 100000); f.compute_root(); g.realize({10000});",
  ],
  [
    "a huge RDom",
    "pipelineWork",
    "Var x; Func f; RDom r(0, 100000, 0, 100000); f(x) = sum(r.x * r.y); f.realize({1000});",
  ],
  ["endless realizing", "steps", "Var x; Func f; f(x) = x; for (;;) f.realize({4});"],
  ["endless large realizing", "steps", "Var x; Func f; f(x) = x; for (;;) f.realize({1000000});"],
  ["endless compiling", "steps", "Var x; for (int i = 0;; i++) lambda(x, x + i).realize({4});"],
  [
    "exponential inlining",
    "inlining",
    "Var x; Func f; f(x) = x; for (int i = 0; i < 60; i++) f = lambda(x, f(2 * x) * f(2 * x + 1));",
  ],
  ["endless bounds", "steps", "Var x; Func f; f(x) = x; for (;;) f.bound(x, 0, 8);"],
  ["endless loop nests", "steps", "Var x; Func f; f(x) = x; for (;;) f.print_loop_nest();"],
  ["a wide mux", "steps", "Var x; Expr e = mux(x, std::vector<Expr>(1000000, x));"],
  ["a wide Tuple", "tupleValues", "Var x; Func f; f(x) = Tuple(std::vector<Expr>(5000, x));"],
  [
    "endless searching",
    "steps",
    "std::string s(1e6, 'a'), t(5000, 'a'); for (t += 'b';;) s.find(t);",
  ],
  ["endless comparing", "steps", "std::string s(1e6, 'a'), t = s + 'b'; for (s += 'c'; t < s;) {}"],
  [
    "many outputs",
    "stages",
    "Var x; Pipeline(std::vector<Func>(2500, lambda(x, x))).compile_jit();",
  ],
  [
    "many requirements",
    "requirements",
    "Var x; Expr ok = Param<bool>(); Pipeline p(lambda(x, x)); for (int i = 0; i < 1001; i++) p.add_requirement(ok); p.compile_jit();",
  ],
  ["a huge unroll", "unrolling", "Var x; Func f; f(x) = x; f.unroll(x, 1000000000);"],
  [
    "unrolls that multiply",
    "unrolling",
    "Var x, y, z; Func f; f(x, y, z) = x; f.unroll(x, 100).unroll(y, 100).unroll(z, 100);",
  ],
  [
    "a long unrolled statement",
    "unrolling",
    "Var x; Expr e = x; for (int i = 0; i < 200; i++) e = e * e + i; lambda(x, e).unroll(x, 9000);",
  ],
  [
    "specializations that multiply",
    "stages",
    "Var x; Func f = lambda(x, x); for (int i = 0; i < 30; i++) { Func g = lambda(x, f(x)); f.compute_at(g, x); g.specialize(Param<bool>()); f = g; }",
  ],
  [
    "a deep Expr",
    "exprDepth",
    "Var x; Expr e = x; for (int i = 0; i < 30000; i++) e = e * x + i; Func f; f(x) = e;",
  ],
  [
    "a long chain of Funcs",
    "stages",
    "Var x; Func f; f(x) = x; for (int i = 0; i < 2500; i++) f = lambda(x, f(x) + 1).compute_root();",
  ],
  [
    "a long list of updates",
    "stages",
    "Var x; Func f; f(x) = x; for (int i = 0; i < 2500; i++) f(x) += i;",
  ],
  [
    "many specializations",
    "specializations",
    "Var x; Param<int> p; Func f; f(x) = x; for (int i = 0; i < 2500; i++) f.specialize(p == i);",
  ],
];

const PYTHON: readonly Row[] = [
  ["a long file", "sourceLength", " ".repeat(2_000_000)],
  ["many tokens", "parserSteps", "a;".repeat(400_000)],
  ["deep brackets", "nesting", nest("[", "1", "]", 5000)],
  ["a long sum", "nesting", `${"1 + ".repeat(5000)}1`],
  ["an endless loop", "steps", "while True: pass"],
  ["an endless sum", "steps", "a = 0\nwhile True: a += a % 7 * 0.5 + 1"],
  ["a long statement in a loop", "steps", `a = 0\nwhile True: a = ${"a + ".repeat(400)}0`],
  ["a long comprehension", "steps", `any(${"i + ".repeat(400)}0 < 0 for i in range(10 ** 12))`],
  ["calls that double", "steps", "f = lambda n: f(n - 1) + f(n - 1) if n else 1; f(60)"],
  ["endless printing", "steps", "while True: print('%g' % 1e-300)"],
  ["endless searching of a module", "steps", "while True: hasattr(hl, 'Fnuc')"],
  ["endless recursion", "callDepth", "(lambda f: f(f))(lambda f: f(f))"],
  ["a list that holds itself", "callDepth", "a = []; a.append(a); print(a)"],
  ["a huge list", "elements", "[0] * 10 ** 9"],
  ["a huge range", "steps", "list(range(10 ** 12))"],
  ["a huge string", "elements", "'a' * 10 ** 10"],
  ["a string that doubles", "elements", "s = 'a'\nwhile True: s += s"],
  ["a format that multiplies", "elements", "s = 'a' * 10 ** 7; ('{0}' * 100).format(s)"],
  ["a text that multiplies", "elements", "print(*['a' * 10 ** 7] * 100)"],
  ["endless indexing of a string", "steps", "s = 'a' * 10 ** 6\nwhile True: s[len(s) - 1]"],
  ["endless searching of a string", "steps", "s = 'a' * 10 ** 6\nwhile True: 'ab' in s"],
  ["endless splitting", "steps", "s = 'a ' * 10 ** 5\nwhile True: s.split()"],
  ["endless decimal digits", "steps", "a = 7 ** 20000\nwhile True: str(a)"],
  ["endless insertion", "steps", "a = [0] * 10 ** 5\nwhile True: a.insert(0, 1)"],
  ["a huge product", "steps", "import itertools; list(itertools.product(range(100), repeat=10))"],
  [
    "a comparison that doubles",
    "steps",
    "a = b = []\nfor i in range(99): a = [a, a]; b = [b, b]; a == b",
  ],
  ["a huge power", "integerBits", "2 ** 10 ** 9"],
  ["an integer that squares", "integerBits", "a = 3\nwhile True: a *= a"],
  ["an integer that doubles", "steps", "a = 3\nwhile True: a += a"],
  ["endless long division", "steps", "a = 7 ** 20000; b = 3 ** 20000\nwhile True: a // b"],
  ["a growing list", "steps", "a = []\nwhile True: a.append([1.5, 2])"],
  ["a growing dict", "steps", "a = {}\nwhile True: a[len(a)] = 1"],
  ["a key that doubles", "steps", "a = ()\nwhile True: a = (a, a); {a}"],
  ["endless sorting", "steps", "a = [i * 7919 % 1000 for i in range(9999)]\nwhile True: sorted(a)"],
  ["endless set operations", "steps", "a = set(range(9999))\nwhile True: a <= a"],
  ["a huge array", "elements", "import numpy; numpy.zeros((10 ** 5, 10 ** 5))"],
  ["many arrays", "steps", "import numpy; [numpy.zeros(10 ** 6) for i in range(10 ** 6)]"],
  ["endless array arithmetic", "steps", "import numpy; a = numpy.arange(9999)\nwhile True: a * a"],
  ["a large matrix product", "steps", "import numpy; a = numpy.ones((999, 999), int); a @ a"],
  ["a growing Expr", "steps", "e = x = hl.Var()\nwhile True: e = e * x + 1"],
  ["many Funcs", "steps", "x = hl.Var()\nwhile True: hl.Func()[x] = x"],
  ["a huge Buffer", "bufferBytes", "hl.Buffer(hl.Float(32), [100000, 100000])"],
  [
    "a huge RDom",
    "pipelineWork",
    "r = hl.RDom([(0, 10 ** 9), (0, 10 ** 9)]); f = hl.Func(); f[()] = hl.sum(r.x); f.realize()",
  ],
];

const kernel = (body: string): string => `kernel void f(global int *p) { ${body} }`;

const OPENCL: readonly Row[] = [
  ["deep brackets", "kernelNesting", kernel(`*p = ${nest("(", "1", ")", 5000)};`)],
  ["deep blocks", "kernelNesting", kernel(nest("{", "", "}", 5000))],
  ["a long sum", "kernelNesting", kernel(`*p = ${"*p + ".repeat(20_000)}1;`)],
  ["a long chain of ifs", "kernelNesting", kernel(`${"if (*p) return; else ".repeat(5000)};`)],
  ["many signs", "kernelNesting", kernel(`*p = ${"- ".repeat(20_000)}1;`)],
  ["many stars", "kernelNesting", kernel(`int ${"*".repeat(20_000)}q;`)],
  ["many dimensions", "kernelNesting", kernel(`int a${"[1]".repeat(20_000)};`)],
  ["a huge array", "kernelObjectBytes", kernel("int a[100000][100000];")],
  [
    "structs that double",
    "kernelObjectBytes",
    `typedef int T0;\n${repeat(60, (n) => `typedef struct { T${n} a, b; } T${n + 1}; `)}`,
  ],
  [
    "a long chain of calls",
    "kernelCallDepth",
    `void g0() {}\n${repeat(5000, (n) => `void g${n + 1}() { g${n}(); } `)}${kernel("g5000();")}`,
  ],
];

function inLanguage(language: Excess["language"], rows: readonly Row[]): Excess[] {
  return rows.map(([name, limit, text]) => ({ language, name, limit, text: `\n${text}` }));
}

export const EXCESSES: readonly Excess[] = [
  ...inLanguage("cpp", [...PREPROCESSOR, ...CPP]),
  ...inLanguage("python", PYTHON),
  ...inLanguage("opencl", [...PREPROCESSOR, ...OPENCL]),
];
