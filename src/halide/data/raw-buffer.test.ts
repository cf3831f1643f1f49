import { expect, test } from "vitest";
import { evaluateSource } from "../../frontend/testing/capture.ts";

const run = (body) => evaluateSource(`int main() {\n${body}\nreturn 0; }`, { language: "cpp" });

test.each([
  [
    `int data[40] = {0}; data[23] = 7;
     halide_dimension_t shape[] = {{-1, 4, 1}, {5, 3, 10}};
     Buffer<int> b(data, 2, shape);
     printf("%d %d", b(2, 7), b.stride(1));`,
    "7 10",
  ],
  [
    `std::vector<halide_dimension_t> shape(2);
     shape[0] = halide_dimension_t(0, 3, 2);
     shape[1].extent = 2;
     shape[1].stride = 1;
     Buffer<float> b(nullptr, shape);
     printf("%d %d %d", b.width(), b.height(), b.stride(0));`,
    "3 2 2",
  ],
  [
    `Buffer<int> b(4, 3); b(0, 0) = 258;
     const halide_buffer_t *raw = b.raw_buffer();
     halide_dimension_t row = raw->dim[1];
     row.extent = 1;
     printf("%d %d %d %d ", raw->dimensions, raw->dim[1].extent, row.stride, raw->host[1]);
     printf("%d %d ", raw->host != nullptr, b.raw_buffer()->device != 0);
     b.copy_to_device(get_host_target());
     Buffer<int> view(b.data(), 2, raw->dim);
     printf("%d %d", b.raw_buffer()->device != 0, view.height());`,
    "2 3 4 1 1 0 1 3",
  ],
  [
    `Buffer<int> b(8, 4); b(5, 2) = 7;
     Buffer<int> view(*b.raw_buffer());
     view.raw_buffer()->host = (uint8_t *)&b(1, 1);
     view.raw_buffer()->dim[0].extent = 3;
     view.raw_buffer()->dim[0].stride *= 2;
     view.raw_buffer()->dim[1] = halide_dimension_t(10, 2, 8);
     printf("%d %d", view(2, 11), b.width());`,
    "7 8",
  ],
  [
    `auto first = [](const halide_buffer_t *raw) { return raw->host[0]; };
     Runtime::Buffer<uint8_t> b(4); b.fill(3);
     halide_buffer_t *raw = b;
     raw->dim[0].extent = 2;
     printf("%d %d", first(b), b.width());`,
    "3 2",
  ],
  [
    `Buffer<int> b(nullptr, 5, 2);
     Var x, y; Func f; f(x, y) = x + y;
     b.allocate();
     f.realize(b);
     printf("%d %d", b.width(), b.height());`,
    "5 2",
  ],
  [
    `Runtime::Buffer<int> query(nullptr, 2), own = query, lent = query;
     own.allocate();
     int data[2] = {4, 9};
     lent.raw_buffer()->host = (uint8_t *)data;
     printf("%d %d ", query.is_bounds_query(), query.data() == nullptr);
     printf("%d %d %d", !query.raw_buffer()->host, own.is_bounds_query(), lent(1));
     own.deallocate();
     printf(" %d", own.is_bounds_query());`,
    "1 1 1 0 9 1",
  ],
])("C structures describe a Buffer, case %#", async (body, stdout) => {
  expect(await run(body)).toMatchObject({ errors: "", stdout });
});

test.each([
  ["b.raw_buffer()->dim[0].stride = 2; b.fill(1);", "too small"],
  ["Buffer<int> q(nullptr, 2); lambda(Var(), 1).realize(q);", "bounds query"],
  [
    "ImageParam in(Int(32), 1); in.set(Buffer<int>(nullptr, 0)); Func(in).realize(b);",
    "bounds query",
  ],
  ["Buffer<int> q(nullptr, 4); Var x; lambda(x, q(x)).realize(b);", "bounds query"],
  ["b.raw_buffer()->host += 1;", "not aligned"],
  ["b.raw_buffer()->device = 0;", "cannot be assigned"],
  ["halide_dimension_t s[] = {{0, 4, 9}}; Buffer<int> c(b.data(), 1, s);", "too small"],
  ["halide_dimension_t s[] = {{0, 4, -1}}; Buffer<int> c(b.data(), 1, s);", "negative stride"],
])("%s is refused", async (line, message) => {
  expect((await run(`Buffer<int> b(4); ${line}`)).errors).toContain(message);
});
