#include "Halide.h"

namespace {

using namespace Halide;

class LensBlur : public Halide::Generator<LensBlur> {
public:
    Input<Buffer<uint8_t, 3>> left_im{"left_im"};
    Input<Buffer<uint8_t, 2>> right_im{"right_im"};
    // How many disparities to try.
    Input<int> slices{"slices", 32, 1, 64};
    Input<int> focus_depth{"focus_depth", 13, 1, 32};
    Input<float> blur_radius_scale{"blur_radius_scale", 0.5f, 0.0f, 1.0f};
    Input<int> aperture_samples{"aperture_samples", 32, 1, 64};

    Output<Buffer<float, 3>> final{"final"};

    void generate() {
        static constexpr int kLevels = 5;

        Expr max_radius = cast<int>(max(slices - focus_depth, focus_depth) * blur_radius_scale);

        Func left = BoundaryConditions::repeat_edge(left_im);
        Func right = BoundaryConditions::repeat_edge(right_im);

        Func difference;
        difference(x, y, z, c) = min(absd(left(x, y, c), right(x + 2 * z, y)),
                                     absd(left(x, y, c), right(x + 2 * z + 1, y)));

        Func cost;
        cost(x, y, z) = pow(cast<float>(difference(x, y, z, 0)), 2) +
                        pow(cast<float>(difference(x, y, z, 1)), 2) +
                        pow(cast<float>(difference(x, y, z, 2)), 2);

        // Where the cost hardly depends on the disparity, it says little.
        Func confidence;
        {
            RDom r(0, slices);
            Expr high = maximum(cost(x, y, r));
            Expr low = minimum(cost(x, y, r));
            confidence(x, y) = 1.0f + high - low;
        }

        Func push[kLevels];
        push[0](x, y, z, c) = mux(c, {cost(x, y, z) * confidence(x, y), confidence(x, y)});

        Expr w = left_im.dim(0).extent(), h = left_im.dim(1).extent();
        for (int i = 1; i < kLevels; i++) {
            push[i](x, y, z, c) = downsample(push[i - 1])(x, y, z, c);
            w /= 2;
            h /= 2;
            push[i] = BoundaryConditions::repeat_edge(push[i], {{0, w}, {0, h}});
        }

        Func pull[kLevels];
        pull[kLevels - 1](x, y, z, c) = push[kLevels - 1](x, y, z, c);
        for (int i = kLevels - 2; i >= 0; i--) {
            pull[i](x, y, z, c) = lerp(upsample(pull[i + 1])(x, y, z, c), push[i](x, y, z, c), 0.5f);
        }

        Func filtered_cost;
        filtered_cost(x, y, z) = pull[0](x, y, z, 0) / pull[0](x, y, z, 1);

        Func depth;
        {
            RDom r(0, slices);
            depth(x, y) = argmin(filtered_cost(x, y, r))[0];
        }

        Func bokeh_radius, bokeh_radius_squared;
        bokeh_radius(x, y) = abs(depth(x, y) - focus_depth) * blur_radius_scale;
        bokeh_radius_squared(x, y) = pow(bokeh_radius(x, y), 2);

        // The widest bokeh that may reach each pixel.
        Func widest_y, widest;
        {
            RDom r(-max_radius, 2 * max_radius + 1);
            widest_y(x, y) = maximum(bokeh_radius(x, y + r));
            widest(x, y) = maximum(widest_y(x + r, y));
        }

        Func with_alpha;
        with_alpha(x, y, c) = mux(c, {cast<float>(left(x, y, 0)), cast<float>(left(x, y, 1)),
                                      cast<float>(left(x, y, 2)), 255.0f});

        Func output;
        output(x, y, c) = with_alpha(x, y, c);

        Expr reach = widest(x, y);
        Expr u = clamp(cast<int>((noise(1) - 0.5f) * 2 * reach), -max_radius, max_radius);
        Expr v = clamp(cast<int>((noise(2) - 0.5f) * 2 * reach), -max_radius, max_radius);
        Func offsets;
        offsets(x, y, z) = {u, v};

        RDom s(0, aperture_samples);
        u = offsets(x, y, z)[0];
        v = offsets(x, y, z)[1];
        Expr sample_x = x + u, sample_y = y + v;
        Expr distance_squared = u * u + v * v;

        Expr reaches_us = distance_squared < bokeh_radius_squared(sample_x, sample_y);
        Expr we_reach_it = distance_squared < bokeh_radius_squared(x, y);
        Expr in_front = depth(sample_x, sample_y) < depth(x, y);

        Func weight;
        weight(x, y, z) = select((we_reach_it || in_front) && reaches_us, 1.0f, 0.0f);

        sample_x = x + offsets(x, y, s)[0];
        sample_y = y + offsets(x, y, s)[1];
        output(x, y, c) += weight(x, y, s) * with_alpha(sample_x, sample_y, c);

        final(x, y, c) = output(x, y, c) / output(x, y, 3);

        if (auto_schedule) {
            final.set_estimates({{0, 192}, {0, 320}, {0, 3}});
        } else if (get_target().has_gpu_feature()) {
            Var xi("xi"), yi("yi"), zi("zi");
            push[0].compute_root().reorder(c, z, x, y).bound(c, 0, 2).unroll(c).gpu_tile(x, y, xi, yi, 16, 16);
            cost.compute_at(push[0], xi);
            confidence.compute_at(push[0], xi);

            for (int i = 1; i < kLevels; i++) {
                push[i].compute_root().gpu_tile(x, y, z, xi, yi, zi, 8, 8, 4);
                pull[i].compute_root().gpu_tile(x, y, z, xi, yi, zi, 8, 8, 4);
            }

            depth.compute_root().gpu_tile(x, y, xi, yi, 16, 16);
            with_alpha.compute_root().reorder(c, x, y).unroll(c).gpu_tile(x, y, xi, yi, 16, 16);
            widest_y.compute_root().gpu_tile(x, y, xi, yi, 16, 16);
            widest.compute_root().gpu_tile(x, y, xi, yi, 16, 16);
            final.compute_root().reorder(c, x, y).bound(c, 0, 3).unroll(c).gpu_tile(x, y, xi, yi, 16, 16);

            output.compute_at(final, xi);
            output.update().reorder(c, x, s).unroll(c);
            weight.compute_at(output, x);
            offsets.compute_at(output, x);
        } else {
            for (int i = 1; i < kLevels; i++) {
                push[i].compute_root().vectorize(x, 8).parallel(z);
                pull[i].compute_root().vectorize(x, 8).parallel(z);
            }
            depth.compute_root().parallel(y).vectorize(x, 8);
            widest.compute_root();
            final.compute_root().reorder(c, x, y).bound(c, 0, 3).unroll(c).parallel(y);
        }
    }

private:
    Var x, y, z, c;

    // A value in [0, 1) that depends on the pixel and the sample alone.
    Expr noise(int stream) const {
        Expr bits = cast<uint32_t>(x * 73 + y * 9176 + z * 131 + stream * 7919);
        bits = (bits ^ (bits >> 7)) * Expr(2654435761u);
        return cast<float>(bits >> 24) / 256;
    }

    Func downsample(Func f) {
        Func narrow, small;
        narrow(x, y, _) = (f(2 * x - 1, y, _) + 3.0f * (f(2 * x, y, _) + f(2 * x + 1, y, _)) + f(2 * x + 2, y, _)) / 8.0f;
        small(x, y, _) = (narrow(x, 2 * y - 1, _) + 3.0f * (narrow(x, 2 * y, _) + narrow(x, 2 * y + 1, _)) + narrow(x, 2 * y + 2, _)) / 8.0f;
        return small;
    }

    Func upsample(Func f) {
        Func wide, large;
        wide(x, y, _) = 0.25f * f((x / 2) - 1 + 2 * (x % 2), y, _) + 0.75f * f(x / 2, y, _);
        large(x, y, _) = 0.25f * wide(x, (y / 2) - 1 + 2 * (y % 2), _) + 0.75f * wide(x, y / 2, _);
        return large;
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(LensBlur, lens_blur)
