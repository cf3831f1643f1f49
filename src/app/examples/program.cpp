// A whole program, as in Halide's tutorials. It runs
// here too: what it prints appears below.
#include "Halide.h"
#include <cstdio>
using namespace Halide;

int main() {
  Var n("n"), ni("ni");
  RDom d(2, 30, "d");

  Func is_prime("is_prime");
  Expr divides = d < n && n % d == 0;
  is_prime(n) = n > 1 && sum(cast<int>(divides)) == 0;

  Target target = get_host_target();
  target.set_feature(Target::OpenCL);
  is_prime.gpu_tile(n, ni, 32);

  Buffer<bool> found = is_prime.realize({1000}, target);
  found.copy_to_host();

  int count = 0;
  for (int i = 0; i < found.width(); i++) {
    count += found(i);
  }
  printf("There are %d primes below 1000.\n", count);
  return 0;
}
