import numpy as np

a = np.arange(6, dtype=np.int32).reshape(2, 3)


def show(*arrays):
    for array in arrays:
        print(array.dtype, array.tolist())


for mode in ["constant", "edge", "wrap", "reflect", "symmetric"]:
    show(np.pad(a, ((1, 0), (3, 2)), mode=mode))
show(np.pad(a, 1, constant_values=9), np.pad(a[:1], (2, 0), "reflect"))
show(np.concatenate([a, a * 0.5], axis=1), np.vstack([a[0], a[1]]), np.hstack([a[0], a[1]]))
show(np.dstack([a, a]), np.tile(a, 2), np.tile(a[0], (2, 1)), np.full_like(a, 7))
show(np.repeat(a, 2), np.repeat(a, 2, axis=0), np.roll(a, 1), np.roll(a, -1, axis=1))
show(np.flip(a), np.flip(a, 1), np.moveaxis(a[None], 0, -1), a.swapaxes(0, 1))
show(np.expand_dims(a, -1), a[:1].squeeze(), np.broadcast_to(a[0], (2, 3)), np.square(a))
show(*np.meshgrid(a[0], a[:, 0]), *np.meshgrid(a[0], a[:, 0], indexing="ij"), np.indices((1, 2)))
show(np.fromfunction(lambda y, x: 10 * y + x, (2, 2)), a.cumsum(), np.cumsum(a, axis=0))
show(a.std(axis=0), a.var(axis=0))
print(a.T.strides, a.nbytes, a.itemsize, np.count_nonzero(a))
print(float(np.finfo(np.float32).eps), float(np.finfo(np.float32).max), float(np.finfo(np.float64).tiny), float(np.finfo(float).min))
print(np.bincount(np.array([1, 3, 1], dtype=np.uint8), minlength=6).tolist(), np.bincount([2]).tolist())
