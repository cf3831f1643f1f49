// Tests data that stays on the device, a caller's own OpenCL objects, and the device's errors.
// It is linked with --wrap, to count what a call asks of the driver.

#include "images.h"
#include "mixed/mixed.h"
#include "slope/runtime/host_opencl.h"

static int buffers_created, kernels_created, releases, waits, queries, refusals_to_come;

cl_mem __real_clCreateBuffer(cl_context, cl_mem_flags, size_t, void *, cl_int *);
cl_mem __wrap_clCreateBuffer(cl_context cl, cl_mem_flags flags, size_t bytes, void *host, cl_int *error) {
  if (refusals_to_come > 0) {
    refusals_to_come--;
    *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
  }
  buffers_created++;
  return __real_clCreateBuffer(cl, flags, bytes, host, error);
}

cl_kernel __real_clCreateKernel(cl_program, const char *, cl_int *);
cl_kernel __wrap_clCreateKernel(cl_program program, const char *name, cl_int *error) {
  kernels_created++;
  return __real_clCreateKernel(program, name, error);
}

cl_int __real_clReleaseMemObject(cl_mem);
cl_int __wrap_clReleaseMemObject(cl_mem memory) {
  releases++;
  return __real_clReleaseMemObject(memory);
}

cl_int __real_clReleaseKernel(cl_kernel);
cl_int __wrap_clReleaseKernel(cl_kernel kernel) {
  releases++;
  return __real_clReleaseKernel(kernel);
}

cl_int __real_clFinish(cl_command_queue);
cl_int __wrap_clFinish(cl_command_queue queue) {
  waits++;
  return __real_clFinish(queue);
}

cl_int __real_clGetDeviceInfo(cl_device_id, cl_device_info, size_t, void *, size_t *);
cl_int __wrap_clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void *value, size_t *size) {
  queries++;
  return __real_clGetDeviceInfo(id, what, room, value, size);
}

static image input, result;

static void make_images(void) {
  make_input(&input, (offload_dim){0, 13, 1}, (offload_dim){0, 8, 16});
  make_image(&result, (offload_dim){0, 12, 1}, (offload_dim){0, 8, 20});
}

static void test_later_calls_create_nothing(offload_context *context, int calls) {
  make_images();
  EXPECT_OK(mixed(context, &input.buffer, GAIN, &result.buffer));
  EXPECT(buffers_created > 0 && kernels_created > 0);
  const int before = buffers_created + kernels_created + waits + queries;
  for (int i = 0; i < calls; i++) {
    EXPECT_OK(mixed(context, &input.buffer, GAIN, &result.buffer));
    EXPECT_FAILURE(mixed(context, &input.buffer, -1, &result.buffer), OFFLOAD_BAD_PARAMETER, "gain");
  }
  EXPECT(buffers_created + kernels_created + waits + queries == before);
}

static void test_kept_buffers(offload_context *context) {
  make_images();
  input.buffer.keep_on_device = result.buffer.keep_on_device = true;
  *at(&input.buffer, 3, 3) += 1;
  EXPECT_OK(slope(context, &input.buffer, GAIN, &result.buffer));
  *at(&input.buffer, 3, 3) -= 1;
  offload_mark_host_written(&input.buffer);
  EXPECT_OK(slope(context, &input.buffer, GAIN, &result.buffer));
  EXPECT(result.buffer.current == OFFLOAD_ON_DEVICE && *at(&result.buffer, 0, 0) == PADDING);
  EXPECT_OK(offload_copy_to_host(context, &result.buffer));
  expect_slope(&result);
  result.buffer.dim[1].stride *= 3;
  EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_BAD_BUFFER, "result covers elements");
  offload_buffer copy = input.buffer;
  offload_release(&input.buffer);
  offload_release(&result.buffer);
  EXPECT_FAILURE(offload_copy_to_host(context, &copy), OFFLOAD_BAD_BUFFER, "memory that holds 0");
}

static void test_full_device(offload_context *context) {
  static int32_t large[1 << 16];
  offload_buffer buffer = offload_dense_buffer(large, OFFLOAD_INT32, 1, (int32_t[]){1 << 16});
  const int before = releases;
  refusals_to_come = 1;
  EXPECT_OK(offload_copy_to_device(context, &buffer));
  EXPECT(releases > before);
  offload_release(&buffer);
  offload_trim(context);
  refusals_to_come = 2;
  EXPECT_FAILURE(offload_copy_to_device(context, &buffer), OFFLOAD_OUT_OF_MEMORY, "cannot allocate 262144 bytes");
}

static void test_kernels_of_another_pipeline(offload_context *context) {
  const offload_program astray = {.pipeline = "other", .host_file = "slope/host.c"};
  EXPECT_FAILURE(offload_build_program(context, &astray), OFFLOAD_BUILD_FAILED, "of slope, not those of other");
  const offload_program built_in = {.pipeline = "other", .embedded = "// slope: the kernels that host.c launches."};
  EXPECT_FAILURE(offload_build_program(context, &built_in), OFFLOAD_BUILD_FAILED, "kernels.inc holds the kernels");
}

static void test_chain(offload_context *context) {
  make_images();
  offload_buffer middle = offload_dense_buffer(NULL, OFFLOAD_INT32, 2, (int32_t[]){12, 8});
  middle.keep_on_device = true;
  result.buffer.dim[0].extent = 11;
  EXPECT_OK(slope(context, &input.buffer, GAIN, &middle));
  EXPECT_OK(slope(context, &middle, 1, &result.buffer));
  FOR_EACH_PIXEL(&result.buffer) {
    EXPECT(*at(&result.buffer, x, y) == slope_of_pattern(x + 1, y) - slope_of_pattern(x, y) + x * 100 + y);
  }
  EXPECT_FAILURE(mixed(context, &middle, 1, &result.buffer), OFFLOAD_BAD_BUFFER, "input has a null host pointer");
  EXPECT(clReleaseMemObject(offload_cl_detach(&middle)) == CL_SUCCESS && !middle.device);
}

static void test_views(offload_context *context) {
  make_images();
  EXPECT_OK(offload_copy_to_device(context, &result.buffer));
  offload_buffer left, right, row;
  EXPECT_OK(offload_crop(context, &result.buffer, 0, 0, 5, &left));
  EXPECT_OK(offload_crop(context, &result.buffer, 0, 5, 7, &right));
  EXPECT_OK(slope(context, &input.buffer, GAIN, &left));
  EXPECT_OK(slope(context, &input.buffer, GAIN, &right));

  EXPECT_OK(offload_slice(context, &right, 1, 2, &row));
  EXPECT(row.dimensions == 1 && row.device_offset == 45);
  EXPECT_OK(offload_copy_to_host(context, &row));
  EXPECT(*at(&right, 5, 2) == slope_of_pattern(5, 2) && *at(&left, 4, 2) == PADDING);
  EXPECT_OK(offload_copy_to_host(context, &left));
  EXPECT_OK(offload_copy_to_host(context, &right));
  expect_slope(&result);
  EXPECT_FAILURE(offload_crop(context, &right, 0, 4, 2, &row), OFFLOAD_BAD_BUFFER, "does not fit dimension 0");
  EXPECT_FAILURE(offload_slice(context, &right, 2, 0, &row), OFFLOAD_BAD_BUFFER, "has no dimension 2");
  offload_release(&result.buffer);
}

static void test_own_queue_and_memory(cl_command_queue queue) {
  offload_context *context = offload_create_context();
  EXPECT_OK(offload_cl_use_queue(context, queue));
  EXPECT_FAILURE(offload_cl_use_queue(context, queue), OFFLOAD_BAD_SETTING, "already runs on");
  cl_context cl;
  EXPECT(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof cl, &cl, NULL) == CL_SUCCESS);
  make_images();
  cl_mem memory = clCreateBuffer(cl, CL_MEM_COPY_HOST_PTR, sizeof input.storage, input.storage, NULL);
  input.buffer.host = NULL;
  offload_cl_wrap(&input.buffer, memory, STORAGE - 1);
  EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_BAD_BUFFER, "input covers elements");
  offload_cl_wrap(&input.buffer, memory, STORAGE / 2);
  EXPECT_OK(slope(context, &input.buffer, GAIN, &result.buffer));
  expect_slope(&result);
  offload_destroy_context(context);

  context = offload_create_context();
  EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_BAD_BUFFER, "another cl_context");
  offload_destroy_context(context);
  EXPECT(clReleaseMemObject(memory) == CL_SUCCESS);
}

// Closes the stream.
static bool holds(FILE *stream, const char *words) {
  char text[4096] = {0};
  rewind(stream);
  EXPECT(fread(text, 1, sizeof text - 1, stream) > 0 && fclose(stream) == 0);
  return strstr(text, words) != NULL;
}

static void test_settings(offload_context *context) {
  make_images();
  EXPECT_FAILURE(offload_cl_set_device_type(context, "fpga"), OFFLOAD_BAD_SETTING, "cpu, gpu or acc");
  EXPECT_OK(offload_cl_set_platform(context, "no such platform"));
  EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_NO_DEVICE, "There are:\n  0: ");
  EXPECT_OK(offload_cl_set_platform(context, ""));
  EXPECT_FAILURE(offload_cl_set_device_index(context, -1), OFFLOAD_BAD_SETTING, "is negative");
  EXPECT_OK(offload_cl_set_device_index(context, 0));
  EXPECT_OK(offload_cl_set_device_type(context, "CPU"));
  EXPECT_FAILURE(offload_set_threads(context, 0), OFFLOAD_BAD_SETTING, "too few");
  EXPECT_FAILURE(offload_set_gpu_ratio(context, 9), OFFLOAD_BAD_SETTING, "from 0 to 8");
  EXPECT_FAILURE(offload_set_variant(context, (offload_variant)2), OFFLOAD_BAD_SETTING, "no offload_variant");
  EXPECT_FAILURE(offload_cl_set_kernel_file(context, NULL, "a.cl"), OFFLOAD_BAD_SETTING, "null pointer");
  EXPECT(!offload_device_name(context));
  EXPECT(offload_type_size(OFFLOAD_UINT16) == 2 && strcmp(offload_type_name(OFFLOAD_UINT16), "uint16") == 0);
  EXPECT(offload_type_size((offload_type)0) == 0);

  EXPECT_OK(offload_cl_set_kernel_file(context, "slope", "absent.cl"));
  EXPECT_FAILURE(slope(context, &input.buffer, GAIN, &result.buffer), OFFLOAD_BUILD_FAILED, "Cannot read absent.cl");
  EXPECT(!input.buffer.device && !result.buffer.device);
  EXPECT_FAILURE(slope_prepare(context), OFFLOAD_BUILD_FAILED, "Cannot read absent.cl");
  EXPECT_OK(offload_cl_set_kernel_file(context, "slope", NULL));
  EXPECT_FAILURE(offload_cl_set_device_index(context, 0), OFFLOAD_BAD_SETTING, "too late");
  EXPECT_FAILURE(offload_start_profile(context), OFFLOAD_BAD_SETTING, "too late");
  EXPECT_FAILURE(offload_print_profile(context, stdout), OFFLOAD_BAD_SETTING, "no profile");

  FILE *stream = tmpfile();
  EXPECT_OK(offload_cl_list_devices(context, stream));
  EXPECT(holds(stream, offload_device_name(context)));
}

// The second context finds the first one's binary. Each is destroyed with a launch still unprinted.
static void test_profile_and_cache(cl_command_queue plain_queue) {
  for (int turn = 0; turn < 2; turn++) {
    offload_context *context = offload_create_context();
    EXPECT_OK(offload_start_profile(context));
    EXPECT_FAILURE(offload_cl_use_queue(context, plain_queue), OFFLOAD_BAD_SETTING, "CL_QUEUE_PROFILING_ENABLE");
    EXPECT_OK(offload_cl_set_cache_folder(context, "cache"));
    EXPECT_OK(offload_cl_set_build_options(context, "-DUNUSED"));
    EXPECT_OK(slope_prepare(context));
    FILE *stream = tmpfile();
    EXPECT_OK(offload_print_profile(context, stream));
    EXPECT(holds(stream, turn == 0 ? "build from source" : "build from the cache"));
    make_images();
    EXPECT_OK(slope(context, &input.buffer, GAIN, &result.buffer));
    expect_slope(&result);
    stream = tmpfile();
    EXPECT_OK(offload_print_profile(context, stream));
    EXPECT(holds(stream, "Total build: 0.000 ms"));
    EXPECT_OK(slope(context, &input.buffer, GAIN, &result.buffer));
    offload_destroy_context(context);
  }
}

// The argument says how many calls to repeat.
int main(int count, char **words) {
  EXPECT(count == 2);
  offload_context *context = offload_create_context();
  test_settings(context);
  test_later_calls_create_nothing(context, atoi(words[1]));
  test_kept_buffers(context);
  test_full_device(context);
  test_kernels_of_another_pipeline(context);
  test_chain(context);
  test_views(context);
  cl_command_queue queue;
  EXPECT_OK(offload_cl_get_queue(context, &queue));
  test_own_queue_and_memory(queue);
  test_profile_and_cache(queue);
  EXPECT_OK(offload_wait(context));
  offload_destroy_context(context);
  EXPECT(releases == buffers_created + kernels_created);
  puts("passed");
  return 0;
}
