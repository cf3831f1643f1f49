#include <cstdint>
#include <cstdio>
#include <map>
#include <set>

int main() {
  std::map<int, int> squares{{5, 25}};
  std::map<int, int>::iterator five = squares.find(5);
  auto end = squares.end();
  auto three = squares.insert({3, 9}).first;
  squares[1] = 1;
  printf("%d %d ", five->second, three->second);
  printf("%d\n", ++five == end);

  std::set<int> odd{1, 2, 4, 5, 6};
  for (auto it = odd.begin(); it != odd.end();) {
    if (*it % 2 == 0) odd.erase(it++);
    else ++it;
  }
  printf("%d %d\n", int(odd.size()), *--odd.end());

  float one = 1;
  printf("%x %x ", *(uint32_t *)&one, reinterpret_cast<uint8_t *>(&one)[3]);
  ((uint8_t *)&one)[3] |= 0x80;
  printf("%g\n", one);
}
