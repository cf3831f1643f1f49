// The branch of `?:` that does not run still decides the result's type.

import { expect, test } from "vitest";
import { evaluateSource } from "../testing/capture.ts";

const DECLARATIONS = `
float real() { return 2; }
Expr symbolic() { return 2; }
template <class T> auto twice(T a) { return a + a; }
struct Functor { float weight; float get() { return 1; } float operator()() { return 1; } };
int main() {
  bool yes = true;
  Var x;
  Expr k = 5;
  Param<int> p;
  ImageParam in(UInt(8), 2);
  Buffer<float> buffer(2, 2), none;
  Func f;
  f(x) = x;
  Tuple pair(k, k);
  std::vector<float> empty;
  std::vector<std::vector<float>> rows;
  std::vector<Expr> exprs;
  std::map<int, float> table;
  std::optional<float> maybe;
  std::function<float()> held;
  float *null = nullptr;
  float pool[2], *weights = pool;
  std::vector<std::pair<int, float>> pairs;
  Functor functor, *nobody = nullptr;
  enum { Red };
  auto lambda = [&](int i) { return real() * i; };`;

async function run(statements) {
  const { stdout, diagnostics } = await evaluateSource(`${DECLARATIONS} ${statements} }`);
  return [stdout, ...diagnostics.map(({ code }) => code)];
}

test.each([
  ...["empty.back()", "empty.at(3)", "rows[0][0]", "table[0]", "*maybe", "maybe.value()", "*null"],
  ...["held()", "functor()", "lambda(1)", "twice(1.f)", "buffer(9, 9)", 'atof("1")', "-real()"],
  ...["*(weights + 1)", "pairs[0].second", "Functor().weight", "nobody->get()"],
])("%s makes the result a float", async (other) => {
  expect(await run(`std::cout << (yes ? 1 : ${other}) / 2;`)).toEqual(["0.5"]);
});

test.each([
  "buffer.width()",
  "buffer.dim(1).extent()",
  "twice(1)",
  "rand()",
  "Red + 1",
  "Int(8).bits()",
  "!yes",
  "real() < 1",
])("%s leaves it an int", async (other) => {
  expect(await run(`std::cout << (yes ? -1 : ${other}) / 2;`)).toEqual(["0"]);
});

test.each([
  ...["Expr(p)", "k + 1", "-x", "x > 0", "symbolic()", "twice(k)", "exprs[0]", "pair[1]"],
  ...["in.width()", "in.dim(0).min()", "cast<int>(1)", "max(k, 0)", "f(x) * 2", "sqrt(k)"],
])("%s makes it an Expr", async (other) => {
  expect(await run(`std::cout << (yes ? 1 : ${other}).type();`)).toEqual(["int32"]);
});

test("an enumerator converts beside a float, and stays one beside another", async () => {
  const statements = `enum Side { Left = 1, Right };
    Side side = yes ? Left : Right;
    std::cout << (yes ? side : real()) / 2;`;
  expect(await run(statements)).toEqual(["0.5"]);
});

test("a Func's value beside an Expr cannot define an update", async () => {
  const statements = "auto v = yes ? f(x) : k; v += 1; std::cout << f.num_update_definitions();";
  expect(await run(statements)).toEqual(["0"]);
});

test.each([
  "(yes ? f(x) : f(0)) += 1",
  "f = Func(); f(x) = {x, x}; (yes ? f(x)[0] : f(x)[1]) = 1",
  "auto first = [&] { return f(0); }; (yes ? f(x) : first()) = 1",
])("two references to a Func can still define an update: %s", async (statements) => {
  expect(await run(`${statements}; std::cout << f.num_update_definitions();`)).toEqual(["1"]);
});

test.each(["[0]", ".at(0)", "->next"])("a long chain of %s is looked at once", async (link) => {
  const statements = `std::cout << (yes ? 1 : empty${link.repeat(60)});`;
  expect(await run(statements)).toEqual(["1", "unknown-branch-type"]);
});

test("a type that cannot be told gets one warning", async () => {
  const statements = `auto hidden = [] { float a = 1; return a; };
    for (int i = 0; i < 2; i++) std::cout << (yes ? 1 : hidden());`;
  expect(await run(statements)).toEqual(["11", "unknown-branch-type"]);
});
