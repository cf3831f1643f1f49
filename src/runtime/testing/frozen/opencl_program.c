// A user's program, written against version 2 of the C API. Never edit it: every later version must
// build it without a warning and pass it. A new version of the API gets a program of its own.

#include <stdlib.h>
#include <string.h>

#include "steps/runtime/offload_opencl.h"
#include "steps/steps.h"

#define CHECK(condition) check(condition, __LINE__)
#define OK(call) CHECK((call) == OFFLOAD_OK)

enum { WIDTH = 5, HEIGHT = 4, GAIN = 3 };

static offload_context *context;
static int32_t input[HEIGHT][WIDTH], result[HEIGHT][WIDTH];

static void check(bool holds, int line) {
  if (holds) return;
  fprintf(stderr, "Line %d fails. %s\n", line, offload_error(context));
  exit(1);
}

static offload_buffer describe(void *host) {
  return offload_dense_buffer(host, OFFLOAD_INT32, 2, (int32_t[]){WIDTH, HEIGHT});
}

// Clears the result for the next check.
static void check_result(int gain, int per_row) {
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) CHECK(result[y][x] == input[y][x] * gain + y * per_row);
  }
  memset(result, 0, sizeof result);
}

static void check_constants(void) {
  CHECK(OFFLOAD_API_VERSION >= 2 && OFFLOAD_MAX_DIMENSIONS == 16 && OFFLOAD_ALL_ON_GPU == 8);
  CHECK(OFFLOAD_OK == 0 && OFFLOAD_BAD_BUFFER == 1 && OFFLOAD_BAD_PARAMETER == 2);
  CHECK(OFFLOAD_REQUIREMENT_FAILED == 3 && OFFLOAD_OUT_OF_MEMORY == 4 && OFFLOAD_BAD_SETTING == 5);
  CHECK(OFFLOAD_NO_DEVICE == 6 && OFFLOAD_BUILD_FAILED == 7 && OFFLOAD_DEVICE_FAILED == 8);
  CHECK(OFFLOAD_BOOL == 1 && OFFLOAD_UINT8 == 3 && OFFLOAD_INT32 == 6 && OFFLOAD_FLOAT64 == 11);
  CHECK(offload_type_size(OFFLOAD_UINT16) == 2 && strcmp(offload_type_name(OFFLOAD_FLOAT32), "float32") == 0);
}

static void choose_device(FILE *log) {
  OK(offload_cl_list_devices(context, log));
  OK(offload_cl_set_platform(context, "no such platform"));
  CHECK(steps_prepare(context) == OFFLOAD_NO_DEVICE && !offload_device_name(context));
  OK(offload_cl_set_platform(context, ""));
  OK(offload_cl_set_device_type(context, "cpu"));
  OK(offload_cl_set_device_index(context, 0));
  OK(offload_cl_set_build_options(context, "-DUNUSED"));
  OK(offload_cl_set_cache_folder(context, "cache"));
  OK(offload_cl_set_kernel_file(context, "steps", "steps/kernels.cl"));
  OK(offload_set_threads(context, 2));
  OK(offload_set_gpu_ratio(context, OFFLOAD_ALL_ON_GPU));
  OK(offload_set_variant(context, OFFLOAD_VARIANT_NOLOCAL));
  OK(offload_start_profile(context));
  OK(steps_prepare(context));
  CHECK(offload_device_name(context) != NULL);
}

static void call_simply(void) {
  CHECK(steps_simple(context, input[0], WIDTH, HEIGHT, 10, result[0], WIDTH, HEIGHT) == OFFLOAD_BAD_PARAMETER);
  CHECK(strstr(offload_error(context), "gain") != NULL);
  CHECK(steps_simple(context, input[0], 1, HEIGHT, GAIN, result[0], WIDTH, HEIGHT) == OFFLOAD_BAD_BUFFER);
  OK(steps_simple(context, input[0], WIDTH, HEIGHT, GAIN, result[0], WIDTH, HEIGHT));
  check_result(GAIN, 1);
}

static void leave_on_device(void) {
  offload_buffer from = describe(input), middle = describe(NULL);
  offload_buffer to = {
      .host = result, .type = OFFLOAD_INT32, .dimensions = 2, .dim = {{0, WIDTH, 1}, {0, HEIGHT, WIDTH}}};
  middle.keep_on_device = to.keep_on_device = true;
  OK(offload_copy_to_device(context, &from));
  CHECK(from.current == OFFLOAD_ON_BOTH);
  input[1][1] += 50;
  offload_mark_host_written(&from);
  OK(steps(context, &from, GAIN, &middle));
  OK(steps(context, &middle, 2, &to));
  OK(offload_wait(context));
  CHECK(to.current == OFFLOAD_ON_DEVICE && result[1][1] == 0);
  OK(offload_copy_to_host(context, &to));
  check_result(2 * GAIN, 3);
  CHECK(clReleaseMemObject(offload_cl_detach(&middle)) == CL_SUCCESS);
  offload_release(&from);
  offload_release(&to);
  CHECK(!to.device && to.current == OFFLOAD_ON_HOST);
  offload_trim(context);
}

static void crop_and_slice(void) {
  offload_buffer from = describe(input), whole = describe(result), left, right, row;
  OK(offload_copy_to_device(context, &whole));
  OK(offload_crop(context, &whole, 0, 0, 2, &left));
  OK(offload_crop(context, &whole, 0, 2, WIDTH - 2, &right));
  OK(steps(context, &from, GAIN, &left));
  OK(steps(context, &from, GAIN, &right));
  OK(offload_slice(context, &right, 1, 1, &row));
  CHECK(row.dimensions == 1 && row.dim[0].min == 2 && row.dim[0].extent == WIDTH - 2 && row.dim[0].stride == 1);
  CHECK(row.device == whole.device && row.device_offset == WIDTH + 2);
  OK(offload_copy_to_host(context, &row));
  CHECK(result[1][2] == input[1][2] * GAIN + 1 && result[1][1] == 0);
  whole.current = OFFLOAD_ON_DEVICE;
  OK(offload_copy_to_host(context, &whole));
  check_result(GAIN, 1);
  offload_release(&whole);
}

// A second context shares the first one's queue.
static void wrap_own_memory(void) {
  cl_command_queue queue;
  cl_context cl;
  OK(offload_cl_get_queue(context, &queue));
  CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof cl, &cl, NULL) == CL_SUCCESS);
  cl_mem memory = clCreateBuffer(cl, CL_MEM_COPY_HOST_PTR, sizeof input, input, NULL);
  offload_context *other = offload_create_context();
  OK(offload_cl_use_queue(other, queue));
  OK(offload_cl_set_cache_folder(other, ""));
  offload_buffer from = describe(NULL), to = describe(result);
  CHECK(offload_cl_wrap_image(other, &from, memory) == OFFLOAD_BAD_BUFFER);
  offload_cl_wrap(&from, memory, 0);
  OK(steps(other, &from, GAIN, &to));
  check_result(GAIN, 1);
  CHECK(from.device == memory && offload_cl_detach(&from) == memory && !from.device);
  offload_destroy_context(other);
  CHECK(clReleaseMemObject(memory) == CL_SUCCESS);
}

int main(void) {
  for (int i = 0; i < WIDTH * HEIGHT; i++) input[i / WIDTH][i % WIDTH] = i * i + 1;
  FILE *log = tmpfile();
  context = offload_create_context();
  check_constants();
  choose_device(log);
  call_simply();
  leave_on_device();
  crop_and_slice();
  wrap_own_memory();
  OK(offload_print_profile(context, log));
  offload_destroy_context(context);
  fclose(log);
  puts("passed");
  return 0;
}
