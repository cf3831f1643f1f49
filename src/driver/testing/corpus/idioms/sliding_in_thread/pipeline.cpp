#include "Halide.h"

namespace {

enum class Plan { Inline, Cache, Slide, SlideVectorize };

std::map<std::string, Plan> plan_names() {
    return {
        {"inline", Plan::Inline},
        {"cache", Plan::Cache},
        {"slide", Plan::Slide},
        {"slide_vector", Plan::SlideVectorize},
    };
};

class Blur : public Halide::Generator<Blur> {
public:
    GeneratorParam<Plan> plan{"plan", Plan::SlideVectorize, plan_names()};
    GeneratorParam<int> tile_x{"tile_x", 16};
    GeneratorParam<int> tile_y{"tile_y", 8};

    Input<Buffer<uint16_t, 2>> input{"input"};
    Output<Buffer<uint16_t, 2>> blur_y{"blur_y"};

    void generate() {
        Func blur_x("blur_x");
        Var x("x"), y("y"), xi("xi"), yi("yi");

        blur_x(x, y) = (input(x, y) + input(x + 1, y) + input(x + 2, y)) / 3;
        blur_y(x, y) = (blur_x(x, y) + blur_x(x, y + 1) + blur_x(x, y + 2)) / 3;

        switch (plan) {
        case Plan::Inline:
            blur_y.gpu_tile(x, y, xi, yi, tile_x, tile_y);
            break;
        case Plan::Cache:
            blur_y.gpu_tile(x, y, xi, yi, tile_x, tile_y);
            blur_x.compute_at(blur_y, x).gpu_threads(x, y);
            break;
        case Plan::SlideVectorize: {
            int factor = sizeof(int) / sizeof(short);
            Var y_inner("y_inner");
            blur_y.vectorize(x, factor)
                .split(y, y, y_inner, tile_y)
                .reorder(y_inner, x)
                .gpu_tile(x, y, xi, yi, tile_x, 1);
            blur_x.store_at(blur_y, xi).compute_at(blur_y, y_inner).fold_storage(y, 4).vectorize(x);
            break;
        }
        default:
            break;
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Blur, blur)
