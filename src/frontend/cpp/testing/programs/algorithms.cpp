#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

void show(const std::vector<int> &values) {
  for (int value : values) printf("%d ", value);
  printf("\n");
}

int main() {
  std::mt19937 engine(7);
  for (int size : {0, 7, 8}) {
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), engine);
    show(order);
  }

  std::vector<int> v{3, 1, 3, 2};
  auto [least, most] = std::minmax_element(v.begin(), v.end());
  auto [low, high] = std::minmax({5, 9, 2});
  printf("%d %d %d %d\n", int(least - v.begin()), int(most - v.begin()), low, high);
  while (std::next_permutation(v.begin(), v.end())) show(v);
  printf("%d %d\n", std::is_sorted(v.begin(), v.end()), std::binary_search(v.begin(), v.end(), 2));
  std::replace(v.begin(), v.end(), 2, 8);
  std::stable_partition(v.begin(), v.end(), [](int n) { return n > 2; });
  show(v);
  std::nth_element(v.begin(), v.begin() + 3, v.end());
  printf("%d\n", v[3]);

  int exponent;
  double whole;
  const float fraction = std::frexp(-24.0f, &exponent);
  const double rest = std::modf(2.75, &whole);
  printf("%g %d %g %g %g\n", fraction, exponent, rest, whole, std::remainder(7.0, 2.0));
  printf("%d %d %d\n", __builtin_clz(8), __builtin_ctzll(1ULL << 40), __builtin_popcount(-1));
}
