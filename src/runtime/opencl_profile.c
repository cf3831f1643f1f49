// Reads the times of a profile from the OpenCL device's events.

#include "opencl_internal.h"

static bool get_time(cl_event event, cl_profiling_info moment, cl_ulong *nanoseconds) {
  return clGetEventProfilingInfo(event, moment, sizeof *nanoseconds, nanoseconds, NULL) == CL_SUCCESS;
}

// The record was begun as its command was queued, which ties the device's clock to the host's.
void offload_device_settle(offload_context *context, offload_record *record) {
  (void)context;
  cl_event event = record->events[0];
  cl_ulong queued, start, end;
  if (get_time(event, CL_PROFILING_COMMAND_QUEUED, &queued) && get_time(event, CL_PROFILING_COMMAND_START, &start) &&
      get_time(event, CL_PROFILING_COMMAND_END, &end)) {
    record->start += 1e-9 * (double)(int64_t)(start - queued);
    record->end = record->start + 1e-9 * (double)(end - start);
  }
  clReleaseEvent(event);
}
