#include "Halide.h"
#include <stdint.h>

namespace {

using std::vector;

using namespace Halide;
using namespace Halide::ConciseCasts;

Var x, y, c, yi, yo, xi;

// The mean of two values, rounded up, without overflow.
Expr mean(Expr a, Expr b) {
    Type wide = a.type().with_bits(a.type().bits() * 2);
    return cast(a.type(), (cast(wide, a) + b + 1) / 2);
}

Expr smooth(Expr before, Expr here, Expr after) {
    return mean(mean(before, after), here);
}

Func zip_columns(Func even, Func odd) {
    Func zipped;
    zipped(x, y) = select((x % 2) == 0, even(x / 2, y), odd(x / 2, y));
    return zipped;
}

Func zip_rows(Func even, Func odd) {
    Func zipped;
    zipped(x, y) = select((y % 2) == 0, even(x, y / 2), odd(x, y / 2));
    return zipped;
}

class Demosaic : public Halide::Generator<Demosaic> {
public:
    GeneratorParam<LoopLevel> greens_at{"greens_at", LoopLevel::inlined()};
    GeneratorParam<LoopLevel> greens_stored_at{"greens_stored_at", LoopLevel::inlined()};
    GeneratorParam<LoopLevel> result_at{"result_at", LoopLevel::inlined()};

    Input<Func> planes{"planes", Int(16), 3};
    Output<Func> output{"output", Int(16), 3};

    void generate() {
        // A name says which colour is wanted, then at which kind of site.
        Func g_gr, r_r, b_b, g_gb;
        g_gr(x, y) = planes(x, y, 0);
        r_r(x, y) = planes(x, y, 1);
        b_b(x, y) = planes(x, y, 2);
        g_gb(x, y) = planes(x, y, 3);

        Func g_r, g_b;
        g_r(x, y) = along_edge(g_gr(x + 1, y), g_gr(x, y), g_gb(x, y - 1), g_gb(x, y));
        g_b(x, y) = along_edge(g_gb(x - 1, y), g_gb(x, y), g_gr(x, y + 1), g_gr(x, y));

        // Red and blue at green sites, corrected by green's second derivative.
        Func r_gr, b_gr, r_gb, b_gb;
        Expr bend;
        bend = g_gr(x, y) - mean(g_r(x, y), g_r(x - 1, y));
        r_gr(x, y) = bend + mean(r_r(x - 1, y), r_r(x, y));
        bend = g_gr(x, y) - mean(g_b(x, y), g_b(x, y - 1));
        b_gr(x, y) = bend + mean(b_b(x, y), b_b(x, y - 1));
        bend = g_gb(x, y) - mean(g_r(x, y), g_r(x, y + 1));
        r_gb(x, y) = bend + mean(r_r(x, y), r_r(x, y + 1));
        bend = g_gb(x, y) - mean(g_b(x, y), g_b(x + 1, y));
        b_gb(x, y) = bend + mean(b_b(x, y), b_b(x + 1, y));

        Func r_b = diagonal(r_r, g_r, g_b, -1, 1);
        Func b_r = diagonal(b_b, g_b, g_r, 1, -1);

        Func r = zip_rows(zip_columns(r_gr, r_r), zip_columns(r_b, r_gb));
        Func g = zip_rows(zip_columns(g_gr, g_r), zip_columns(g_b, g_gb));
        Func b = zip_rows(zip_columns(b_gr, b_r), zip_columns(b_b, b_gb));

        output(x, y, c) = mux(c, {r(x, y), g(x, y), b(x, y)});

        greens.push_back(g_r);
        greens.push_back(g_b);
    }

    void schedule() {
        if (auto_schedule) {
            return;
        }
        if (get_target().has_gpu_feature()) {
            Var qx, qy;
            for (Func f : greens) {
                f.compute_at(greens_at).gpu_threads(x, y);
            }
            output.compute_at(result_at)
                .unroll(x, 2)
                .gpu_threads(x, y)
                .reorder(c, x, y)
                .unroll(c);
        } else {
            int lanes = get_target().natural_vector_size(UInt(16));
            for (Func f : greens) {
                f.compute_at(greens_at)
                    .store_at(greens_stored_at)
                    .vectorize(x, 2 * lanes, TailStrategy::RoundUp)
                    .fold_storage(y, 8);
            }
            output.compute_at(result_at).vectorize(x, lanes).reorder(c, x, y).unroll(c);
        }
    }

private:
    vector<Func> greens;

    static Expr along_edge(const Expr &h0, const Expr &h1, const Expr &v0, const Expr &v1) {
        return select(absd(h0, h1) < absd(v0, v1), mean(h0, h1), mean(v0, v1));
    }

    static Func diagonal(Func known, Func green_there, Func green_here, int dx, int dy) {
        Expr rising = green_here(x, y) - mean(green_there(x, y), green_there(x + dx, y + dy)) +
                      mean(known(x, y), known(x + dx, y + dy));
        Expr falling = green_here(x, y) - mean(green_there(x + dx, y), green_there(x, y + dy)) +
                       mean(known(x + dx, y), known(x, y + dy));
        Func f;
        f(x, y) = select(absd(known(x, y), known(x + dx, y + dy)) < absd(known(x + dx, y), known(x, y + dy)),
                         rising, falling);
        return f;
    }
};

class CameraPipeline : public Halide::Generator<CameraPipeline> {
public:
    GeneratorParam<Type> result_type{"result_type", UInt(8)};

    Input<Buffer<uint16_t, 2>> input{"input"};
    Input<float> color_temp{"color_temp"};
    Input<float> gamma{"gamma"};
    Input<float> contrast{"contrast"};
    Input<float> sharpen_strength{"sharpen_strength"};
    Input<int> black_level{"black_level"};
    Input<int> white_level{"white_level"};
    Output<Buffer<uint8_t, 3>> processed{"processed"};

    void generate();

private:
    Func suppress_hot_pixels(Func raw);
    Func split_planes(Func raw);
    Func correct_colour(Func rgb);
    Func apply_curve(Func rgb);
    Func sharpen(Func rgb);
};

Func CameraPipeline::suppress_hot_pixels(Func raw) {
    Expr brightest = max(raw(x - 2, y), raw(x + 2, y), raw(x, y - 2), raw(x, y + 2));
    Func denoised;
    denoised(x, y) = clamp(raw(x, y), 0, brightest);
    return denoised;
}

Func CameraPipeline::split_planes(Func raw) {
    Func planes("planes");
    planes(x, y, c) = mux(c, {raw(2 * x, 2 * y),
                              raw(2 * x + 1, 2 * y),
                              raw(2 * x, 2 * y + 1),
                              raw(2 * x + 1, 2 * y + 1)});
    return planes;
}

Func CameraPipeline::correct_colour(Func rgb) {
    static const float warm_values[3][4] = {{1.61f, -0.31f, -0.22f, -12.5f},
                                            {-0.33f, 1.12f, 0.93f, -20.25f},
                                            {-0.21f, -0.87f, 2.91f, -15.0f}};
    float cool_values[][4] = {{2.12f, -0.42f, 0.11f, -18.0f},
                              {-0.37f, 1.55f, -0.18f, -9.5f},
                              {-0.09f, -0.73f, 2.21f, -14.75f}};
    Buffer<float> warm(4, 3), cool(4, 3);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            warm(column, row) = warm_values[row][column];
            cool(column, row) = cool_values[row][column];
        }
    }

    // Blend the two calibrations in reciprocal kelvin, then go to Q8.8.
    Func matrix;
    Expr blend = (1.0f / color_temp - 1.0f / 3200) / (1.0f / 7000 - 1.0f / 3200);
    matrix(x, y) = cast<int16_t>((warm(x, y) * blend + cool(x, y) * (1 - blend)) * 256.0f);
    if (!auto_schedule) {
        matrix.compute_root();
        if (get_target().has_gpu_feature()) {
            matrix.gpu_single_thread();
        }
    }

    Expr channels[3];
    for (int i = 0; i < 3; i++) {
        Expr total = matrix(3, i);
        for (int j : {0, 1, 2}) {
            total = total + matrix(j, i) * cast<int32_t>(rgb(x, y, j));
        }
        channels[i] = cast<int16_t>(total / 256);
    }
    Func corrected;
    corrected(x, y, c) = mux(c, {channels[0], channels[1], channels[2]});
    return corrected;
}

Func CameraPipeline::apply_curve(Func rgb) {
    Func curve("curve");

    Expr low = 0 + black_level;
    Expr high = white_level;
    const int coarseness = get_target().has_feature(Target::HVX) ? 8 : 1;
    low /= coarseness;
    high /= coarseness;

    Expr b = 2.0f - pow(2.0f, contrast / 100.0f);
    Expr a = 2.0f - 2.0f * b;
    Expr linear = clamp(cast<float>(x - low) * (1.0f / (high - low)), 0.0f, 1.0f);
    Expr g = pow(linear, 1.0f / gamma);
    Expr s = select(g > 0.5f,
                    1.0f - (a * (1.0f - g) * (1.0f - g) + b * (1.0f - g)),
                    a * g * g + b * g);
    Expr value = cast(result_type, clamp(s * 255.0f + 0.5f, 0.0f, 255.0f));
    curve(x) = select(x <= low, 0, select(x > high, 255, value));

    if (!auto_schedule) {
        curve.compute_root();
        if (get_target().has_gpu_feature()) {
            Var lane;
            curve.gpu_tile(x, lane, 32);
        }
    }
    curve.add_trace_tag("tone curve");

    Func curved;
    curved(x, y, c) = curve(clamp(rgb(x, y, c), 0, 1023));
    return curved;
}

Func CameraPipeline::sharpen(Func rgb) {
    Func strength_x32("strength_x32");
    strength_x32() = u8_sat(sharpen_strength * 32);
    if (!auto_schedule) {
        strength_x32.compute_root();
        if (get_target().has_gpu_feature()) {
            strength_x32.gpu_single_thread();
        }
    }

    Func soft_y("soft_y"), soft("soft"), mask("mask"), sharpened("sharpened");
    soft_y(x, y, c) = smooth(rgb(x, y - 1, c), rgb(x, y, c), rgb(x, y + 1, c));
    soft(x, y, c) = smooth(soft_y(x - 1, y, c), soft_y(x, y, c), soft_y(x + 1, y, c));
    mask(x, y, c) = i16(rgb(x, y, c)) - i16(soft(x, y, c));
    sharpened(x, y, c) = u8_sat(rgb(x, y, c) + (mask(x, y, c) * strength_x32()) / 32);
    return sharpened;
}

void CameraPipeline::generate() {
    // Shift inwards, so that no boundary condition is needed.
    Func shifted;
    shifted(x, y) = cast<int16_t>(input(x + 6, y + 6));
    Func bounded = BoundaryConditions::mirror_interior(shifted, {{-6, input.width()}, {-6, input.height()}});

    Func denoised = suppress_hot_pixels(bounded);
    Func planes = split_planes(denoised);

    auto demosaiced = create<Demosaic>();
    demosaiced->apply(planes);

    Func corrected = correct_colour(demosaiced->output);
    Func curved = apply_curve(corrected);
    processed(x, y, c) = sharpen(curved)(x, y, c);

    input.set_estimates({{0, 4000}, {0, 3000}});
    color_temp.set_estimate(3700);
    processed.set_estimates({{0, 3968}, {0, 2976}, {0, 3}});

    if (auto_schedule) {
        // Nothing to do.
    } else if (get_target().has_gpu_feature()) {
        // Even sizes let every quad's parity fold away.
        Expr width = processed.width();
        Expr height = processed.height();
        processed.bound(c, 0, 3)
            .bound(x, 0, (width / 2) * 2)
            .bound(y, 0, (height / 2) * 2);

        Var xi, yi, xii, xio;
        int tile_x = 28, tile_y = 12;
        if (get_target().has_feature(Target::D3D12Compute)) {
            tile_x = 20;
        }

        processed.compute_root()
            .reorder(c, x, y)
            .unroll(x, 2)
            .gpu_tile(x, y, xi, yi, tile_x, tile_y);
        curved.compute_at(processed, x)
            .unroll(x, 2)
            .gpu_threads(x, y);
        corrected.compute_at(processed, x)
            .unroll(x, 2)
            .gpu_threads(x, y);

        demosaiced->result_at.set({processed, x});
        demosaiced->greens_at.set({processed, x});

        denoised.compute_at(processed, x)
            .tile(x, y, xi, yi, 2, 2)
            .unroll(xi)
            .unroll(yi)
            .gpu_threads(x, y);
        planes.compute_at(processed, x)
            .unroll(x, 2)
            .gpu_threads(x, y)
            .reorder(c, x, y)
            .unroll(c);
    } else {
        const int lanes = natural_vector_size<uint16_t>();
        processed.compute_root()
            .reorder(c, x, y)
            .split(y, yo, yi, 16)
            .vectorize(x, lanes)
            .parallel(yo);
        denoised.compute_at(processed, yi).store_at(processed, yo).prefetch(input, y, y, 2).vectorize(x, lanes);
        demosaiced->result_at.set({processed, yi});
        demosaiced->greens_at.set({processed, yi});
        demosaiced->greens_stored_at.set({processed, yo});
    }
}

}  // namespace

HALIDE_REGISTER_GENERATOR(CameraPipeline, camera_pipeline)
