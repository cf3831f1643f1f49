import halide as hl
import numpy as np


def find_gpu_target():
    target = hl.get_jit_target_from_environment()
    if not target.has_gpu_feature():
        print("No GPU feature in %s" % target.to_string())
    return target


def test_argmax():
    data = np.zeros((20, 30), dtype=np.int32, order="F")
    for i in range(data.shape[0]):
        for j in range(data.shape[1]):
            data[i, j] = (i * 37 + j * 11) % 53

    values = hl.Buffer(hl.Int(32), [20, 30])
    for (i, j), v in np.ndenumerate(data):
        values[i, j] = int(v)

    x, block, thread = hl.Var("x"), hl.Var("block"), hl.Var("thread")
    r = hl.RDom([(0, 30)])
    best = hl.Func("best")
    where, value = hl.argmax(values[x, r.x])
    best[x] = (where, value * 2)
    best.gpu_tile(x, block, thread, 4)

    positions, doubled = best.realize([20], find_gpu_target())
    for i in range(20):
        assert positions[i] == np.argmax(data[i]), "row {} differs".format(i)
        assert doubled[i] == 2 * data[i].max()


if __name__ == "__main__":
    test_argmax()
    print("Success!")
