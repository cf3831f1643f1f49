// Reads the times of a profile from the CUDA device's events.

#include "cuda_internal.h"

void offload_device_settle(offload_context *context, offload_record *record) {
  const offload_device *device = context->device;
  CUevent start = record->events[0], end = record->events[1];
  float since_epoch, length;
  if (end && offload_cuda.cuEventElapsedTime(&since_epoch, device->epoch, start) == CUDA_SUCCESS &&
      offload_cuda.cuEventElapsedTime(&length, start, end) == CUDA_SUCCESS) {
    record->start = device->epoch_seconds + 1e-3 * since_epoch;
    record->end = record->start + 1e-3 * length;
  }
  offload_cuda.cuEventDestroy(start);
  if (end) offload_cuda.cuEventDestroy(end);
}
