#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace outer::inner {
int depth = 2;
int twice(int x) { return 2 * x; }
struct Tagged { int value; };
int reveal(Tagged t) { return t.value; }
}
namespace alias = outer::inner;

const char *kind(int) { return "int"; }
const char *kind(double) { return "double"; }
const char *kind(const std::string &) { return "string"; }
const char *kind(const std::vector<int> &) { return "vector"; }
const char *kind(int *) { return "pointer"; }

int later(int x, int y = 10);
int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }
void exchange(int &a, int &b) { int t = a; a = b; b = t; }
int &larger(int &a, int &b) { return a > b ? a : b; }
int counter() { static int calls = 0; return ++calls; }
void grow(std::vector<int> copy, std::vector<int> &original) { copy.push_back(1); original.push_back(2); }
int total(const int values[], int count) { return count ? *values + total(values + 1, count - 1) : 0; }
int apply(int (*f)(int), int x) { return f(x); }
std::function<int(int)> adder(int n) { return [n](int x) { return x + n; }; }

struct Failure : std::runtime_error {
    int code;
    Failure(int code) : std::runtime_error("failure"), code(code) {}
};

const char *describe(int n) {
    switch (n) {
    case 0: return "none";
    case 1:
    case 2: { if (n == 1) break; }
    default: return "many";
    }
    return "one";
}

int main(int argc, char **argv) {
    int a = 1, b = 2;
    printf("%s %s %s %s %s %s\n", kind('c'), kind(1.5f), kind("text"), kind(std::vector<int>{1, 2}), kind(&a), kind(true));
    exchange(a, b);
    larger(a, b) += 10;
    counter();
    printf("%d %d %d %d %d %d\n", a, b, factorial(10), later(1), counter(), argc);
    std::vector<int> v;
    grow(v, v);
    int grid[2][3] = {{1, 2, 3}, {4}}, flat[][2] = {1, 2, 3, 4}, row[] = {5, 6, 7};
    int *p = &grid[0][0], **pp = &p;
    p[4] = 9;
    *++*pp = 8;
    printf("%zu %d %d %d %d %zu\n", v.size(), total(&grid[0][0], 6), flat[1][0], total(row, 3), (int)(&row[2] - row), sizeof(row) / sizeof(row[0]));
    printf("%d %d %d\n", apply(alias::twice, alias::depth), apply([](int x) { return -x; }, 4), reveal(alias::Tagged{7}));

    int seen = 0;
    auto byValue = [=] { return seen; };
    auto byReference = [&] { return seen++; };
    auto ticking = [n = 10]() mutable { return n++; };
    seen = 5;
    byReference();
    ticking();
    auto copy = ticking;
    ticking();
    printf("%d %d %d %d\n", byValue(), seen, copy(), adder(3)(4));
    std::function<int(int)> fibonacci = [&](int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); };
    std::function<int(double)> truncating = [](double x) { return x * 2; };
    auto half = [](auto x) { return x / 2; };
    printf("%d %d %d %g\n", fibonacci(10), truncating(1.8), half(5), half(5.0));
    std::vector<std::function<int()>> each;
    for (int i = 0; i < 3; i++) each.push_back([i, &seen] { return i * seen; });
    printf("%d %d %s %s %s\n", each[1](), each[2](), describe(0), describe(1), describe(2));

    for (int i = 0, x = 1; i < 2; i++) {
        if (i == 1) printf("%d %d\n", a, x);
        int a = 99;
        x += a;
    }
    int n = 0;
    do { if (++n % 2) continue; if (n > 4) break; } while (true);
    if (int m = n * 2; m > 10) printf("%d\n", m);
    for (int i = 0; i < 4; i++) {
        try {
            if (i == 0) throw Failure(7);
            if (i == 1) v.at(5);
            if (i == 2) throw 3;
            try { throw std::invalid_argument("again"); } catch (...) { throw; }
        } catch (const Failure &e) { printf("%s %d\n", e.what(), e.code);
        } catch (const std::out_of_range &) { puts("range");
        } catch (const std::exception &e) { puts(e.what());
        } catch (int code) { printf("%d\n", code); }
    }
    float *heap = new float[n]();
    heap[n - 1] = 1.5f;
    printf("%g %g\n", heap[0], heap[n - 1]);
    delete[] heap;
}

int later(int x, int y) { return x + y; }
