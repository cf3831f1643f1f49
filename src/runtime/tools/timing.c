// Times whole calls of the pipeline, and prints profiles of them.

#include "../internal.h"
#include "pipeline.h"

offload_status call_and_wait(void) {
  TRY(pipeline_call(the_context()));
  return offload_wait(the_context());
}

void fetch_outputs(void) {
  FOR_EACH_ARGUMENT(each) {
    if (each->kind == BUFFER_OUTPUT) quit_on_failure(offload_copy_to_host(the_context(), &each->buffer));
  }
}

static void call_with_copies(void) {
  FOR_EACH_ARGUMENT(each) {
    if (each->kind == BUFFER_INPUT) offload_mark_host_written(&each->buffer);
  }
  quit_on_failure(call_and_wait());
  fetch_outputs();
}

// A stage that is cut copies only some rows of an input, and would copy them again in each call.
static void keep_inputs_on_device(void) {
  FOR_EACH_ARGUMENT(each) {
    if (each->kind == BUFFER_INPUT && each->buffer.device) {
      quit_on_failure(offload_copy_to_device(the_context(), &each->buffer));
    }
  }
}

timing time_calls(double min_time, bool includes_copies) {
  enum { MIN_SAMPLES = 3 };
  if (!includes_copies) keep_inputs_on_device();
  timing result = {.best = INFINITY};
  for (double total = 0; result.samples < MIN_SAMPLES || total < min_time; result.samples++) {
    const double start = offload_now();
    if (includes_copies) {
      call_with_copies();
    } else {
      quit_on_failure(call_and_wait());
    }
    const double time = offload_now() - start;
    result.best = fmin(result.best, time);
    total += time;
  }
  return result;
}

// Some drivers finish compiling a kernel at its first launch, so only a later call shows its time.
void print_profiles(void) {
  printf("Profile of the first call:\n");
  quit_on_failure(offload_print_profile(the_context(), stdout));
  call_with_copies();
  printf("Profile of a later call, from host memory to host memory:\n");
  quit_on_failure(offload_print_profile(the_context(), stdout));
}
