// Calls all that offload_cuda.h offers. It runs on fake_cuda.c, which computes nothing. With an
// argument it is for a real GPU, and checks the kernels' results too.

#include "images.h"
#include "slope/runtime/host_cuda.h"

static bool has_gpu;

static void check_result(offload_context *context, image *result) {
  EXPECT_OK(offload_copy_to_host(context, &result->buffer));
  if (has_gpu) expect_slope(result);
}

static void make_pair(image *input, image *result) {
  make_input(input, (offload_dim){0, 9, 1}, (offload_dim){0, 8, 9});
  make_image(result, (offload_dim){0, 8, 1}, (offload_dim){0, 8, 8});
}

// Rows go in one call, or one by one where the pitch is beyond the device's limit.
static void test_copies(offload_context *context) {
  const int strides[][2] = {{1, 16}, {1, 20}, {1, -23}, {-1, 50}, {3, 64}, {17, 1}};
  for (size_t i = 0; i < sizeof strides / sizeof strides[0]; i++) {
    image each;
    make_input(&each, (offload_dim){-5, 16, strides[i][0]}, (offload_dim){10, 12, strides[i][1]});
    const image before = each;
    EXPECT_OK(offload_copy_to_device(context, &each.buffer));
    FOR_EACH_PIXEL(&each.buffer) *at(&each.buffer, x, y) = 0;
    each.buffer.current = OFFLOAD_ON_DEVICE;
    EXPECT_OK(offload_copy_to_host(context, &each.buffer));
    EXPECT(memcmp(each.storage, before.storage, sizeof each.storage) == 0);
    offload_release(&each.buffer);
  }
}

static void test_wrapping(offload_context *context) {
  image input, result;
  make_pair(&input, &result);
  CUdeviceptr own;
  EXPECT(offload_cuda.cuMemAlloc(&own, 12 + 72 * sizeof(int32_t)) == CUDA_SUCCESS);
  EXPECT(offload_cuda.cuMemcpyHtoDAsync(own + 12, input.buffer.host, 72 * sizeof(int32_t), NULL) == CUDA_SUCCESS);
  EXPECT(offload_cuda.cuCtxSynchronize() == CUDA_SUCCESS);
  char *pointer = (char *)(uintptr_t)own;

  offload_cuda_wrap(&input.buffer, pointer + 8, 1);
  EXPECT(input.buffer.device == pointer && input.buffer.device_offset == 3);
  EXPECT_OK(slope(context, &input.buffer, GAIN, &result.buffer));
  check_result(context, &result);
  offload_cuda_wrap(&input.buffer, pointer + 16, 0);
  EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_BAD_BUFFER, "memory that holds 71");
  offload_cuda_wrap(&input.buffer, pointer + 1, 0);
  EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_BAD_BUFFER, "not aligned");
  offload_cuda_wrap(&input.buffer, input.storage, 0);
  EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_BAD_BUFFER, "that is not on");
  EXPECT(offload_cuda.cuMemFree(own) == CUDA_SUCCESS);
}

static void test_pooling_and_detaching(offload_context *context) {
  image input, result;
  void *first = NULL;
  for (int call = 0; call < 1000; call++) {
    make_pair(&input, &result);
    result.buffer.keep_on_device = true;
    EXPECT_OK(slope(context, &input.buffer, GAIN, &result.buffer));
    if (!first) first = result.buffer.device;
    EXPECT(result.buffer.device == first && result.buffer.current == OFFLOAD_ON_DEVICE);
    if (call < 999) offload_release(&result.buffer);
  }
  check_result(context, &result);
  EXPECT(offload_cuda_detach(&result.buffer) == first && !result.buffer.device);
  offload_trim(context);
  EXPECT(offload_cuda.cuMemFree((uintptr_t)first) == CUDA_SUCCESS);
}

static void test_kernel_files(offload_context *context) {
  image input, result;
  make_pair(&input, &result);
  const char *const files[][2] = {{"absent.ptx", "Cannot read absent.ptx"},
                                  {"expect.h", "expect.h does not load"},
                                  {"empty.ptx", "must have a kernel named compute_result"}};
  FILE *empty = fopen("empty.ptx", "w");
  EXPECT(empty && fputs("\xEF\xBB\xBF.version 6.0\r\n.target sm_60\r\n.address_size 64\r\n", empty) >= 0);
  fclose(empty);
  for (int i = 0; i < 3; i++) {
    EXPECT_OK(offload_cuda_set_kernel_file(context, "slope", files[i][0]));
    EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_BUILD_FAILED, files[i][1]);
  }
  EXPECT_FAILURE(offload_cuda_set_kernel_file(context, NULL, "a.ptx"), OFFLOAD_BAD_SETTING, "null pointer");
  const offload_program astray = {.pipeline = "other", .host_file = "slope/host.c"};
  EXPECT_FAILURE(offload_build_program(context, &astray), OFFLOAD_BUILD_FAILED, "of slope, not those of other");
  EXPECT_OK(offload_cuda_set_kernel_file(context, "slope", NULL));
  EXPECT_OK(slope_prepare(context));
  EXPECT_OK(slope(context, &input.buffer, GAIN, &result.buffer));
  check_result(context, &result);
}

static void test_limits(offload_context *context) {
  const offload_program program = {.pipeline = "slope", .host_file = "slope/host.c"};
  offload_cuda_launch launch = {.name = "compute_result", .grid = {1, 1, 1}, .block = {32, 33, 1}};
  EXPECT_FAILURE(offload_cuda_begin_launch(context, &program, &launch), OFFLOAD_DEVICE_FAILED, "blocks of 32x33x1");
  launch.block[1] = 1;
  EXPECT(offload_cuda_add_shared(&launch, 3) == 0 && offload_cuda_add_shared(&launch, 60000) == 16);
  EXPECT_OK(offload_cuda_begin_launch(context, &program, &launch));
  offload_cuda_add_shared(&launch, 1000000);
  EXPECT_FAILURE(offload_cuda_begin_launch(context, &program, &launch), OFFLOAD_DEVICE_FAILED,
                 "needs 1060016 bytes of shared memory");
}

static void test_parts_of_a_grid(offload_context *context) {
  const offload_program program = {.pipeline = "slope", .host_file = "slope/host.c"};
  offload_cuda_launch launch = {.name = "compute_result", .grid = {70000, 2 * 65535, 65536}, .block = {1, 1, 1}};
  const unsigned parts[][4] = {{0, 0, 65535, 65535}, {65535, 0, 65535, 65535}, {0, 65535, 65535, 1}, {65535, 65535, 65535, 1}};
  EXPECT_OK(offload_cuda_begin_launch(context, &program, &launch));
  for (int i = 0; i < 4; i++) {
    EXPECT(launch.first[1] == parts[i][0] && launch.first[2] == parts[i][1]);
    EXPECT(launch.part[0] == 70000 && launch.part[1] == parts[i][2] && launch.part[2] == parts[i][3]);
    EXPECT(offload_cuda_next_part(&launch) == (i < 3));
  }
}

static void test_own_stream(void) {
  offload_context *context = offload_create_context();
  CUcontext cuda;
  CUstream stream, given;
  EXPECT(offload_cuda.cuDevicePrimaryCtxRetain(&cuda, 0) == CUDA_SUCCESS);
  EXPECT(offload_cuda.cuCtxSetCurrent(cuda) == CUDA_SUCCESS && offload_cuda.cuStreamCreate(&stream, 0) == CUDA_SUCCESS);
  EXPECT(offload_cuda.cuCtxSetCurrent(NULL) == CUDA_SUCCESS);
  EXPECT_FAILURE(offload_cuda_use_stream(context, NULL, stream), OFFLOAD_BAD_SETTING, "null");
  EXPECT_OK(offload_cuda_use_stream(context, cuda, stream));
  EXPECT_OK(offload_cuda_get_stream(context, &given));
  EXPECT(given == stream);
  EXPECT(offload_cuda.cuCtxSetCurrent(NULL) == CUDA_SUCCESS);
  test_copies(context);
  test_wrapping(context);
  offload_destroy_context(context);
  EXPECT(offload_cuda.cuStreamDestroy(stream) == CUDA_SUCCESS);
  EXPECT(offload_cuda.cuDevicePrimaryCtxRelease(0) == CUDA_SUCCESS);
}

int main(int count, char **words) {
  (void)words;
  has_gpu = count > 1;
  offload_context *context = offload_create_context();
  CUstream stream;
  EXPECT_FAILURE(offload_cuda_set_device_index(context, -1), OFFLOAD_BAD_SETTING, "negative");
  EXPECT_OK(offload_cuda_set_device_index(context, 99));
  EXPECT_FAILURE(offload_cuda_get_stream(context, &stream), OFFLOAD_NO_DEVICE, "There are:\n  0: ");
  EXPECT(!offload_device_name(context));
  EXPECT_OK(offload_cuda_set_device_index(context, 0));
  test_copies(context);
  EXPECT_FAILURE(offload_cuda_set_device_index(context, 0), OFFLOAD_BAD_SETTING, offload_device_name(context));
  test_wrapping(context);
  test_pooling_and_detaching(context);
  test_kernel_files(context);
  test_limits(context);
  test_parts_of_a_grid(context);
  test_own_stream();
  offload_destroy_context(context);
  puts("passed");
  return 0;
}
