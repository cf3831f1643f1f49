#include "Halide.h"

namespace {

using namespace Halide;

// A small matrix of Exprs, in row order.
template<int rows, int cols>
struct Matrix {
    Expr exprs[rows][cols];

    Expr operator()(int i, int j) const {
        return exprs[i][j];
    }
    Expr &operator()(int i, int j) {
        return exprs[i][j];
    }
};

template<int R, int S, int T>
Matrix<R, T> multiply(const Matrix<R, S> &A, const Matrix<S, T> &B) {
    Matrix<R, T> result;
    for (int r = 0; r < R; r++) {
        for (int t = 0; t < T; t++) {
            result(r, t) = 0.0f;
            for (int s = 0; s < S; s++) {
                result(r, t) += A(r, s) * B(s, t);
            }
        }
    }
    return result;
}

// Solves Ax = b by elimination. Each step is one update of a Func that holds [A|b].
template<int M, int N>
Matrix<M, N> solve(Matrix<M, M> A, Matrix<M, N> b, Func at, Var level) {
    Var vi, vj;
    std::vector<Var> site = at.args();
    site.pop_back();
    auto index = [&](int i, int j) {
        std::vector<Expr> args = {i, j};
        args.insert(args.end(), site.begin(), site.end());
        return args;
    };

    Func work("work");
    std::vector<Var> pure{vi, vj};
    for (const Var &v : site) pure.push_back(v);
    work(pure) = undef<float>();
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < M; j++) work(index(i, j)) = A(i, j);
        for (int j = 0; j < N; j++) work(index(i, j + M)) = b(i, j);
    }
    for (int k = 0; k < M; k++) {
        for (int i = 0; i < M; i++) {
            if (i == k) continue;
            for (int j = M + N - 1; j > k; j--) {
                work(index(i, j)) -= work(index(k, j)) * work(index(i, k)) / work(index(k, k));
            }
        }
    }
    work.compute_at(at, level);

    Matrix<M, N> result;
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            result(i, j) = work(index(i, j + M)) / work(index(i, i));
        }
    }
    return result;
}

class GuidedUpsample : public Generator<GuidedUpsample> {
public:
    Input<float> r_sigma{"r_sigma"};
    Input<int> s_sigma{"s_sigma"};
    Input<Buffer<float, 3>> splat_loc{"splat_loc"};
    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), z("z"), c("c"), xi("xi"), yi("yi"), zi("zi");
        const bool gpu = get_target().has_gpu_feature();

        Func source = BoundaryConditions::repeat_edge(splat_loc);
        Func wanted("wanted"), gray("gray");
        wanted(x, y, c) = sqrt(source(x, y, c));
        gray(x, y) = 0.25f * source(x, y, 0) + 0.5f * source(x, y, 1) + 0.25f * source(x, y, 2);

        // Each cell gathers the ten distinct terms of A and the twelve of b.
        Func histogram("histogram");
        RDom r(0, s_sigma, 0, s_sigma);
        {
            Expr sx = x * s_sigma + r.x - s_sigma / 2, sy = y * s_sigma + r.y - s_sigma / 2;
            Expr bin = cast<int>(round(clamp(gray(sx, sy), 0.0f, 1.0f) * (1.0f / r_sigma)));
            const Expr s[] = {source(sx, sy, 0), source(sx, sy, 1), source(sx, sy, 2), 1.0f};
            std::vector<Expr> terms;
            for (int i = 0; i < 4; i++)
                for (int j = i; j < 4; j++) terms.push_back(s[i] * s[j]);
            for (int i = 0; i < 3; i++)
                for (const Expr &e : s) terms.push_back(wanted(sx, sy, i) * e);
            histogram(x, y, z, c) = 0.0f;
            histogram(x, y, bin, c) += mux(c, terms);
        }

        Func blur_z("blur_z"), blur_y("blur_y"), blur_x("blur_x");
        blur_z(x, y, z, c) = histogram(x, y, z - 1, c) / 8 + histogram(x, y, z, c) + histogram(x, y, z + 1, c) / 8;
        blur_y(x, y, z, c) = blur_z(x, y - 1, z, c) / 8 + blur_z(x, y, z, c) + blur_z(x, y + 1, z, c) / 8;
        blur_x(x, y, z, c) = blur_y(x - 1, y, z, c) / 8 + blur_y(x, y, z, c) + blur_y(x + 1, y, z, c) / 8;

        Func line("line");
        {
            Matrix<4, 4> A;
            Matrix<4, 3> b;
            int next = 0;
            for (int i = 0; i < 4; i++)
                for (int j = i; j < 4; j++) A(j, i) = A(i, j) = blur_x(x, y, z, next++);
            for (int j = 0; j < 3; j++)
                for (int i = 0; i < 4; i++) b(i, j) = blur_x(x, y, z, next++);

            // Lean towards the identity where a cell has few samples.
            const float lambda = 0.5f;
            for (int i = 0; i < 4; i++) A(i, i) += lambda;
            for (int i = 0; i < 3; i++) b(i, i) += lambda;

            line(x, y, z, c) = undef<float>();
            const auto fit = solve(A, b, line, gpu ? xi : x);
            std::vector<Expr> coefficients;
            for (int j = 0; j < 3; j++)
                for (int i = 0; i < 4; i++) coefficients.push_back(fit(i, j));
            line(x, y, z, c) = mux(c, coefficients);
        }

        Func model("model"), sliced("sliced");
        {
            Expr fx = cast<float>(x) / s_sigma, fy = cast<float>(y) / s_sigma;
            Expr cx = x / s_sigma, cy = y / s_sigma;
            Expr fz = clamp(gray(x, y), 0.0f, 1.0f) * cast<int>(1.0f / r_sigma);
            Expr cz = cast<int>(fz);
            Func along_y("along_y"), along_x("along_x");
            along_y(x, y, z, c) = lerp(line(x, cy, z, c), line(x, cy + 1, z, c), fy - cy);
            along_x(x, y, z, c) = lerp(along_y(cx, y, z, c), along_y(cx + 1, y, z, c), fx - cx);
            model(x, y, c) = lerp(along_x(x, y, cz, c), along_x(x, y, cz + 1, c), fz - cz);

            Matrix<3, 4> m;
            Matrix<4, 1> pixel;
            for (int i = 0; i < 12; i++) m(i / 4, i % 4) = model(x, y, i);
            for (int i = 0; i < 4; i++) pixel(i, 0) = i < 3 ? Expr(source(x, y, i)) : Expr(1.0f);
            auto mapped = multiply(m, pixel);
            sliced(x, y, c) = clamp(mux(c, {mapped(0, 0), mapped(1, 0), mapped(2, 0)}), 0.0f, 1.0f);
        }
        output = sliced;

        histogram.compute_root();
        blur_z.compute_root();
        blur_x.compute_root();
        line.compute_root().bound(c, 0, 12).update().reorder(c, x, y, z).unroll(c);
        output.bound(c, 0, 3).reorder(c, x, y).unroll(c);
        if (gpu) {
            histogram.gpu_tile(x, y, xi, yi, 16, 8);
            histogram.update().reorder(c, r.x, r.y, x, y).unroll(c).gpu_tile(x, y, xi, yi, 4, 4);
            blur_z.reorder(c, z, x, y).gpu_tile(x, y, xi, yi, 8, 4);
            blur_x.reorder(c, x, y, z).gpu_tile(x, y, z, xi, yi, zi, 4, 4, 2);
            blur_y.compute_at(blur_x, x).reorder(c, x, y, z).gpu_threads(x, y, z);
            line.update().gpu_tile(x, y, z, xi, yi, zi, 4, 2, 2);
            output.gpu_tile(x, y, xi, yi, 16, 8);
            model.compute_at(output, xi).unroll(c);
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(GuidedUpsample, guided_upsample)
