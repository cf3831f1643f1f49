// Calls two pipelines, for either target, on buffers of many layouts and on bad ones.

#include <pthread.h>

#include "images.h"
#include "mixed/mixed.h"

typedef offload_status pipeline(offload_context *, offload_buffer *, int, offload_buffer *);

static void test_layouts(offload_context *context, pipeline *call) {
  const int strides[][2] = {{1, 16}, {1, 29}, {1, -23}, {-1, 20}, {3, 64}, {-2, -50}, {17, 1}};
  enum { COUNT = sizeof strides / sizeof strides[0] };
  image input, result;
  for (int i = 0; i < COUNT; i++) {
    const int *in = strides[i], *out = strides[(i + 1) % COUNT];
    make_input(&input, (offload_dim){-5, 16, in[0]}, (offload_dim){10, 12, in[1]});
    make_image(&result, (offload_dim){-3, 11, out[0]}, (offload_dim){12, 9, out[1]});
    EXPECT_OK(call(context, &input.buffer, GAIN, &result.buffer));
    expect_slope(&result);
    EXPECT(!input.buffer.device && !result.buffer.device);
  }
}

static void test_simple(offload_context *context) {
  int32_t input[5][8], result[5][7];
  // The second call must see what changed since the first.
  memset(input, 0, sizeof input);
  EXPECT_OK(slope_simple(context, input[0], 8, 5, GAIN, result[0], 7, 5));
  for (int i = 0; i < 40; i++) input[i / 8][i % 8] = pattern(i % 8, i / 8);
  EXPECT_OK(slope_simple(context, input[0], 8, 5, GAIN, result[0], 7, 5));
  for (int i = 0; i < 35; i++) EXPECT(result[i / 7][i % 7] == slope_of_pattern(i % 7, i / 7));
  EXPECT_OK(slope_simple(context, input[0], 8, 5, GAIN, NULL, 0, 5));

  EXPECT_FAILURE(slope_simple(context, NULL, 8, 5, GAIN, result[0], 7, 5), OFFLOAD_BAD_BUFFER, "input has a null");
  EXPECT_FAILURE(slope_simple(context, input[0], 7, 5, GAIN, result[0], 7, 5), OFFLOAD_BAD_BUFFER, "input");
  EXPECT_FAILURE(slope_simple(context, input[0], 8, 5, 10, result[0], 7, 5), OFFLOAD_BAD_PARAMETER, "gain");
  EXPECT_FAILURE(slope_simple(context, input[0], 8, 5, GAIN, result[0], 7, -5), OFFLOAD_BAD_BUFFER,
                 "result has the negative extent -5");
  EXPECT_FAILURE(slope_simple(context, input[0], 65536, 65536, GAIN, result[0], 7, 5), OFFLOAD_BAD_BUFFER,
                 "input is too large");
  EXPECT(slope_simple(NULL, input[0], 8, 5, GAIN, result[0], 7, 5) == OFFLOAD_BAD_SETTING);
}

static void test_bad_descriptors(offload_context *context) {
  image input, result;
  make_input(&input, (offload_dim){0, 9, 1}, (offload_dim){0, 8, 9});
  make_image(&result, (offload_dim){0, 8, 1}, (offload_dim){0, 8, 8});
  EXPECT_FAILURE(slope(context, NULL, GAIN, &result.buffer), OFFLOAD_BAD_BUFFER, "input is a null pointer");

#define EXPECT_REFUSED(change, words)                                                           \
  do {                                                                                          \
    offload_buffer bad = result.buffer;                                                         \
    bad.change;                                                                                 \
    EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &bad), OFFLOAD_BAD_BUFFER, words);       \
  } while (0)

  EXPECT_REFUSED(type = OFFLOAD_FLOAT32, "result must hold int32, but holds float32");
  EXPECT_REFUSED(dimensions = 3, "result must have 2 dimensions");
  EXPECT_REFUSED(dimensions = 99, "result has 99 dimensions");
  EXPECT_REFUSED(dim[0].min = INT32_MAX - 3, "result is too large");
  EXPECT_REFUSED(dim[1].stride = INT32_MIN, "result is too large");
  EXPECT_REFUSED(host = (char *)result.storage + 1, "result has a host pointer that is not aligned");
  for (int i = 0; i < STORAGE; i++) EXPECT(result.storage[i] == PADDING);
}

static void *test_in_own_context(void *thread_count) {
  offload_context *context = offload_create_context();
  EXPECT_OK(offload_set_threads(context, *(int *)thread_count));
  test_layouts(context, slope);
  test_layouts(context, mixed);
  offload_trim(context);
  test_simple(context);
  test_bad_descriptors(context);
  offload_destroy_context(context);
  return NULL;
}

// With an argument, a second context runs on another thread at the same time.
int main(int count, char **words) {
  (void)words;
  pthread_t other;
  int one = 1, three = 3;
  if (count > 1) EXPECT(pthread_create(&other, NULL, test_in_own_context, &one) == 0);
  test_in_own_context(&three);
  if (count > 1) pthread_join(other, NULL);
  puts("passed");
  return 0;
}
