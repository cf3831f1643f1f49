"""Realizes `out` of a random program with real Halide, and writes its bytes to out.bin."""

import sys

import halide as hl
import numpy as np

source, *extents = sys.argv[1:]
names = {}
exec(source, names)
# The plainest schedule is the quickest to compile, and leaves Halide the least room to be wrong.
for func in names.values():
    if isinstance(func, hl.Func):
        func.compute_root()
# Halide 14 takes an array's first axis as x, and does not keep the array alive.
pixels = np.load("input.npy").T
names["input"].set(hl.Buffer(pixels))
# Halide 14 takes recent AMD processors for Sapphire Rapids, and emits instructions that they lack.
features = hl.get_host_target().to_string().split("-")
portable = [name for name in features if not name.startswith("avx512")]
target = hl.Target("-".join([*portable, "disable_llvm_loop_opt"]))
result = names["out"].realize([int(extent) for extent in extents], target)
with open("out.bin", "wb") as file:
    for buffer in result if isinstance(result, (list, tuple)) else [result]:
        file.write(np.asarray(buffer).T.tobytes())
