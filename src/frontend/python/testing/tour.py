# Exercises the language and its library. tour.txt is what CPython 3.11 with NumPy 1.24 prints.
import math, itertools, functools, operator
import numpy as np
from enum import Enum, IntEnum, auto
from dataclasses import dataclass, field
from collections import namedtuple
from typing import NamedTuple, List
print(-7 // 2, -7 % 2, 7 / 2, 2 ** 70, 2 ** -1, -7.5 // 2, 1e16, 1e-5, 0.1 + 0.2, 1.0, round(2.5), round(2.675, 2), ~5, 1 < 2 < 2, True + True, 0x1f, 1_000, 00)
a, *b, c = range(5); (d, e), [f] = (1, 2), "x"
print(a, b, c, d, e, f, [*b, *b[::-1]], *b[1:], sep="|")
print(f"{3.14159:.2f} {42:05d} {'a':>4} {255:#x} {1234567:,} {a=} {'s'!r} {{}} {0.5:.0%} {b[0]:{c}}", "%5.1f|%-3d|%s|%c" % (2.25, 3, None, 65), "{} {n} {0}".replace("{0}", "").format(1, n=2), r"a\n\\", 'q\x41\u00e9')
def g(a, b=2, *r, k=3, **kw): return a, b, r, k, kw
print(g(1), g(1, 2, 3, k=4, z=5), g(*[1], **{"b": None}))
def counter():
    n = 0
    def inc():
        nonlocal n
        n += 1
        return n
    return inc
i = counter(); print(i(), i(), [m() for m in [lambda j=j: j for j in range(3)]], {k: v for k, v in zip("ab", (1, 2)) if v}, (z := 4) + z)
class A:
    n = 1
    def __init__(self, v): self.v = v
    def who(self): return "A"
    @property
    def p(self): return self.v * 2
    @p.setter
    def p(self, w): self.v = w
    @classmethod
    def make(cls): return cls(9)
    def __radd__(self, o): return o + self.v
    def __repr__(self): return f"{type(self).__name__}({self.v})"
class B(A):
    def who(self): return "B" + super().who()
class C(A):
    def who(self): return "C" + super().who()
class D(B, C): pass
o = D.make(); o.p += 1; print(o.who(), o, sum([o, o]), isinstance(o, (int, A)), isinstance(True, int), type(1.0) is float)
class Mode(Enum):
    X = auto(); Y = auto()
class Lv(IntEnum):
    LOW = 3
print(Mode.Y, Mode(1).name, list(Mode), Mode["Y"].value, Lv.LOW + 1, Mode.X == Mode.Y, [0, 1, 2, 3][Lv.LOW])
@dataclass
class P:
    x: int
    ys: List[int] = field(default_factory=list)
N = namedtuple("N", "a b")
class V(NamedTuple):
    s: int
    t: int = 2
print(P(1), P(1) == P(1), N(1, b=2), N(1, 2).b, V(1), tuple(V(3)))
class Bad(ValueError): pass
class M:
    def __enter__(self): return 5
    def __exit__(self, t, v, tb): print("exit", t is None); return True
for k in range(4):
    try:
        if k == 0: raise Bad("no")
        if k == 1: {}["k"]
        if k == 2: 1 / 0
    except (ValueError, KeyError) as e: print(type(e).__name__, e)
    except ArithmeticError: continue
    else: print("fine")
    finally: print("end", k)
else: print("done")
with M() as m: raise Bad(m)
l = [3, 1, 2]; l.sort(reverse=True); l += (7,); l[1:3] = [0]; del l[0]; l.insert(-1, 9)
print(l, sorted("bca", key=lambda s: -ord(s)), max(l, key=lambda v: -v), l.pop(), (1, 2) < (1, 3), 2 in {1, 2}, 3 not in l, None is not None, "a,b".split(","), "-".join(map(str, reversed(range(3)))))
print(list(itertools.product(range(2), repeat=2)), functools.reduce(operator.mul, [2, 3], 4), math.comb(5, 2), math.log(8, 2), math.log(10), math.floor(-0.5), next(iter([]), 1))
A = np.arange(12, dtype=np.uint8).reshape(3, 4)
A[1:, ::2] *= 30
print(A.tolist(), A.T.shape, A.sum(), A.max(axis=0).tolist(), (A / 2).dtype, (A + 200)[2].tolist(), A[2][2] + A[2][0], A.astype(np.float32).mean())
print(np.allclose(np.linspace(0, 1, 3), [0, .5, 1]), (np.outer([1, 2], [3, 4]) @ np.eye(2)).tolist(), np.where(A > 5, 1, 0).sum(), np.clip(A, 2, 9)[::-1, 0].tolist(), np.float32(0.1), np.array([[1, 2.5]]).dtype, A[..., None].shape, np.array([1,2,3]))
print([(i, int(v)) for i, v in np.ndenumerate(A[:2, :2])], list(np.ndindex(1, 2)))
