#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>

enum Colour { Red, Green = 5, Blue };
enum class Mode : uint8_t { Off, On = 200 };
typedef float real;

int main() {
    printf("%d %d %d %d\n", -7 / 2, -7 % 2, 7 / -2, 7 % -2);
    uint8_t a = 200, b = 100;
    uint8_t wrapped = a + b;
    printf("%d %d %d %d\n", a + b, wrapped, ~a, -a);
    a += 100, b -= 101;
    printf("%d %d %d\n", a, b, (int8_t)b);
    printf("%u %d %d %u\n", 1u - 2, -1 < 1u, -1 < 1L, 0xffffffffu * 0xffffffffu);
    printf("%lld %llu %lld\n", 1LL << 40, ~0ULL / 3, -9007199254740993LL / 2);
    printf("%d %u %d %d\n", -8 >> 1, 0x80000000u >> 4, 1 << 30, 017 + 0b101 + 1'000);
    printf("%zu %zu %zu %zu\n", sizeof(short), sizeof(1L), sizeof(a + b), sizeof(2147483648));
    printf("%.10f %.10f %.10f\n", 0.1f + 0.2f, 0.1 + 0.2, 0.1f + 0.2);
    printf("%d %d %d\n", (int)2.9f, (int)-2.9, int(16777217.0f));
    printf("%g %g %g\n", 1 / 2 * 3.0, 1 / 2.0f * 3, (real) - 3 / 2);
    int i = 5;
    i *= 1.5;
    printf("%d\n", i);
    int before = i++, after = ++i;
    printf("%d %d\n", before, after);
    float f = 2.5f;
    printf("%g %g %g\n", (i > 0 ? 1 : f) / 2, (i > 0 ? 1 : sqrt(f)) / 2, (i < 0 ? 2 * f : 3) / 2);
    printf("%u\n", i > 0 ? -1 : 1u);
    printf("%d %d %d %d\n", Blue, Green + 1, (int)Mode::On, static_cast<Mode>(200) == Mode::On);
    printf("%d %d %c\n", true + true, 'a' + 1, 'a' + 1);
    printf("%g %g %g %g\n", round(2.5), round(-2.5), rint(2.5), fmod(-7.5, 2));
    printf("%.9g %.17g %d %g\n", std::sqrt(2.0f), std::sqrt(2), std::abs(-3), std::abs(-3.5f));
    printf("%.9g %.12g %g %ld\n", powf(1.1f, 7), erf(0.5), hypot(3, 4), lround(-0.5));
    printf("%d %g %d\n", std::min({4, 2, 8}), std::max<double>(1, 1.5), std::clamp(9, 0, 5));
    printf("%d %d %g %g\n", std::numeric_limits<int16_t>::min(), std::numeric_limits<uint8_t>::max(),
           std::numeric_limits<float>::lowest(), std::numeric_limits<double>::epsilon());
    printf("%d %d %d %f\n", INT_MIN, std::isnan(NAN), std::isinf(1e30f * 1e30f), M_PI);
    uint32_t bits;
    memcpy(&bits, &f, sizeof bits);
    printf("%x\n", bits);
    int x = 3, y = 4, w = 9;
    printf("%d %d %d %d\n", (x) - y, (x) * (y), x < y && w > (x), (x) & y + 3);
    size_t n = 0;
    printf("%zu %d\n", n - 1, !n and not false);
    uint64_t hash = 1469598103934665603ull;
    for (char c : "hash") hash = (hash ^ c) * 1099511628211ull;
    printf("%lx %g\n", hash, (float)hash);
}
