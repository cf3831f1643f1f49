// A user's program, written against version 2 of the C API for CUDA. Never edit it: every later version
// must build it without a warning and pass it. It looks at no result, so that a fake driver will do.

#include <stdlib.h>

#include "steps/runtime/offload_cuda.h"
#include "steps/steps.h"

#define CHECK(condition) check(condition, __LINE__)
#define OK(call) CHECK((call) == OFFLOAD_OK)

static offload_context *context;

static void check(bool holds, int line) {
  if (holds) return;
  fprintf(stderr, "Line %d fails. %s\n", line, offload_error(context));
  exit(1);
}

int main(void) {
  static int32_t input[4][5], result[4][5];
  struct CUstream_st *stream;
  FILE *log = tmpfile();
  context = offload_create_context();
  OK(offload_cuda_list_devices(context, log));
  OK(offload_cuda_set_device_index(context, 0));
  OK(offload_cuda_set_trap(context, false));
  OK(offload_cuda_set_kernel_file(context, "steps", "steps/kernels.ptx"));
  OK(steps_prepare(context));
  OK(offload_cuda_get_stream(context, &stream));
  CHECK(offload_cuda_use_stream(context, NULL, stream) == OFFLOAD_BAD_SETTING);
  OK(steps_simple(context, input[0], 5, 4, 3, result[0], 5, 4));

  offload_buffer kept = offload_dense_buffer(input, OFFLOAD_INT32, 2, (int32_t[]){5, 4}), wrapped = kept;
  offload_buffer to = offload_dense_buffer(result, OFFLOAD_INT32, 2, (int32_t[]){5, 4});
  OK(offload_copy_to_device(context, &kept));
  offload_cuda_wrap(&wrapped, kept.device, 0);
  OK(steps(context, &wrapped, 3, &to));
  CHECK(offload_cuda_detach(&wrapped) == kept.device);
  offload_release(&kept);
  offload_destroy_context(context);
  fclose(log);
  puts("passed");
  return 0;
}
