# A layer of a neural network: a 3x3 convolution from
# four channels to eight, then a ReLU. Each work-item
# keeps four output channels in one vector.
import halide as hl

c, x, y = hl.vars("c x y")
ci, xi, yi = hl.vars("ci xi yi")


@hl.generator(name="layer")
class Layer:
    image = hl.InputBuffer(hl.Float(32), 3)
    weights = hl.InputBuffer(hl.Float(32), 4)
    bias = hl.InputBuffer(hl.Float(32), 1)
    relu = hl.OutputBuffer(hl.Float(32), 3)

    def generate(self):
        r = hl.RDom([(0, 4), (0, 3), (0, 3)], "r")
        conv = hl.Func("conv")
        conv[c, x, y] = self.bias[c]
        conv[c, x, y] += (
            self.weights[c, r.x, r.y, r.z]
            * self.image[r.x, x + r.y, y + r.z]
        )
        self.relu[c, x, y] = hl.max(conv[c, x, y], 0)

        self.relu.set_estimates([(0, 8), (0, 27), (0, 19)])
        self.relu.bound(c, 0, 8).split(c, c, ci, 4).vectorize(ci)
        self.relu.tile(x, y, xi, yi, 8, 8)
        self.relu.gpu_threads(c, xi, yi).gpu_blocks(x, y)
        conv.compute_at(self.relu, c).vectorize(c)
        conv.update().reorder(c, r.x, r.y, r.z).vectorize(c)


if __name__ == "__main__":
    hl.main()
