// The branch of `?:` that does not run still decides the result's type.

import { expect, test } from "vitest";
import { evaluateSource } from "../testing/capture.ts";

const DECLARATIONS = `
float real() { return 2; }
Expr symbolic() { return 2; }
template <class T> auto twice(T a) { return a + a; }
struct Functor { float operator()() { return 1; } };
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
  Functor functor;
  auto lambda = [&](int i) { return real() * i; };`;

async function run(statements) {
  const { stdout, diagnostics } = await evaluateSource(`${DECLARATIONS} ${statements} }`);
  return [stdout, ...diagnostics.map(({ code }) => code)];
}

test.each([
  ...["empty.back()", "empty.at(3)", "rows[0][0]", "table[0]", "*maybe", "maybe.value()", "*null"],
  ...["held()", "functor()", "lambda(1)", "twice(1.f)", "buffer(9, 9)", 'atof("1")', "-real()"],
])("%s makes the result a float", async (other) => {
  expect(await run(`std::cout << (yes ? 1 : ${other}) / 2;`)).toEqual(["0.5"]);
});

test.each(["buffer.width()", "buffer.dim(1).extent()", "twice(1)", "rand()", "!yes", "real() < 1"])(
  "%s leaves it an int",
  async (other) => {
    expect(await run(`std::cout << (yes ? -1 : ${other}) / 2;`)).toEqual(["0"]);
  },
);

test.each([
  ...["Expr(p)", "k + 1", "-x", "x > 0", "symbolic()", "twice(k)", "exprs[0]", "pair[1]"],
  ...["in.width()", "in.dim(0).min()", "cast<int>(1)", "max(k, 0)", "f(x) * 2", "sqrt(k)"],
])("%s makes it an Expr", async (other) => {
  expect(await run(`std::cout << (yes ? 1 : ${other}).type();`)).toEqual(["int32"]);
});

test("a Func's value beside an Expr cannot define an update", async () => {
  const statements = "auto v = yes ? f(x) : k; v += 1; std::cout << f.num_update_definitions();";
  expect(await run(statements)).toEqual(["0"]);
});

test("a type that cannot be told gets one warning", async () => {
  const statements = `auto hidden = [] { float a = 1; return a; };
    for (int i = 0; i < 2; i++) std::cout << (yes ? 1 : hidden());`;
  expect(await run(statements)).toEqual(["11", "unknown-branch-type"]);
});
