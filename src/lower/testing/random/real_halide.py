"""Realizes `out` of a random program with real Halide, and writes its bytes to out.bin."""

import sys

import halide as hl
import numpy as np

source, *extents = sys.argv[1:]
names = {}
exec(source, names)
# Halide 14 takes an array's first axis as x.
names["input"].set(hl.Buffer(np.load("input.npy").T))
result = names["out"].realize([int(extent) for extent in extents])
with open("out.bin", "wb") as file:
    for buffer in result if isinstance(result, (list, tuple)) else [result]:
        file.write(np.asarray(buffer).T.tobytes())
