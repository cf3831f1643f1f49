#include <cstdio>
#include <string>

inline namespace v1 {
int version = 1;
}

struct Base {
  virtual int level() { return 1; }
  int seen = level();
  Base() { printf("base %d %d\n", seen, level()); }
};

struct Middle : Base {
  int level() override { return 2; }
  int own = level();
};

struct Leaf : Middle {
  Leaf() { printf("leaf %d %d\n", own, level()); }
  int level() override { return 3; }
};

int main() {
  Leaf leaf;
  Leaf copy = leaf;
  Middle middle;
  Base *all[] = {&leaf, &copy, &middle};
  const char *names[] = {"leaf", "copy", "middle"};
  for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
    printf("%s %d\n", names[i], all[i]->level());
  }
  using namespace std::string_literals;
  printf("%s %d %d\n", ("v"s + "1").c_str(), version, v1::version);
}
