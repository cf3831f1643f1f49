#include <cstdint>
#include <cstdio>
#include <vector>

union Word {
  float real;
  uint32_t bits;
  uint8_t bytes[4];
  int exponent() const { return int(bits >> 23 & 255) - 127; }
};

template <class To, class From> To pun(From from) {
  union {
    From from;
    To to;
  } both = {from};
  return both.to;
}

typedef union {
  uint16_t halves[2][2];
  uint64_t whole;
} Grid;

struct Tagged {
  int tag;
  Word word;
};

int main() {
  Word a = {1.5f};
  Word b = a;
  b.bytes[3] |= 0x80;
  printf("%x %x %g %d\n", a.bits, b.bits, b.real, b.exponent());
  Word &alias = a;
  a = b;
  b.bits = 0x7f800001;
  Word c = b;
  printf("%g %x %d\n", alias.real, c.bits, a.bytes[2]);
  Word named = {.bits = 0x40490fdb};
  printf("%.4f %lx\n", named.real, pun<uint64_t>(-2.0));
  Grid grid = {{{1, 2}, {3, 4}}};
  grid.halves[1][0]++;
  printf("%lx\n", grid.whole);
  std::vector<Tagged> all(2, Tagged{7, {2.0f}});
  all[1].word.bits += 1 << 23;
  printf("%g %g\n", all[0].word.real, all[1].word.real);
}
