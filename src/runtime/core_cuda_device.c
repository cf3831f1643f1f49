// Chooses, opens and closes the CUDA device.

#include <stdlib.h>

#include "cuda_internal.h"

offload_status offload_cuda_prepare(offload_context *context) {
  if (!context->device) {
    context->device = malloc(sizeof *context->device);
    if (!context->device) return offload_out_of_memory(context);
    *context->device = (offload_device){.traps = true};
  }
  return OFFLOAD_OK;
}

static bool is_open(const offload_context *context) {
  return context->device && context->device->cuda;
}

offload_status offload_cuda_get_name(offload_context *context, int index, char name[OFFLOAD_NAME_BYTES]) {
  CUdevice id;
  TRY_CU(cuDeviceGet(&id, index));
  TRY_CU(cuDeviceGetName(name, OFFLOAD_NAME_BYTES, id));
  return OFFLOAD_OK;
}

static offload_status choose(offload_context *context, CUdevice *id) {
  int count, index;
  TRY(offload_get_number(context, OFFLOAD_DEVICE_INDEX, -1, &index));
  TRY(offload_cuda_start_driver(context, &count));
  if (index < count) {
    TRY_CU(cuDeviceGet(id, index < 0 ? 0 : index));
    return OFFLOAD_OK;
  }
  offload_fail(context, OFFLOAD_NO_DEVICE, "No CUDA device has the index %d. There are:", index);
  for (int other = 0; other < count; other++) {
    char name[OFFLOAD_NAME_BYTES];
    TRY(offload_cuda_get_name(context, other, name));
    offload_fail(context, OFFLOAD_NO_DEVICE, "%s\n  %d: %s", offload_error(context), other, name);
  }
  return OFFLOAD_NO_DEVICE;
}

offload_status offload_cuda_mark(offload_context *context, CUevent *event) {
  TRY_CU(cuEventCreate(event, 0));
  TRY_CU(cuEventRecord(*event, context->device->stream));
  return OFFLOAD_OK;
}

// Ties the device's clock to the host's.
static offload_status set_epoch(offload_context *context) {
  offload_device *device = context->device;
  TRY(offload_cuda_mark(context, &device->epoch));
  TRY_CU(cuStreamSynchronize(device->stream));
  device->epoch_seconds = context->profiler->now();
  return OFFLOAD_OK;
}

offload_status offload_cuda_enter(offload_context *context, CUcontext cuda) {
  offload_device *device = context->device;
  TRY_CU(cuCtxSetCurrent(cuda));
  TRY_CU(cuCtxGetDevice(&device->id));
  TRY_CU(cuDeviceGetName(device->name, sizeof device->name, device->id));
  TRY_CU(cuDeviceGetAttribute(&device->max_pitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH, device->id));
  TRY_CU(cuDeviceGetAttribute(&device->max_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                              device->id));
  if (device->is_own && !device->stream) TRY_CU(cuStreamCreate(&device->stream, 0));
  device->cuda = cuda;
  return context->profiler ? set_epoch(context) : OFFLOAD_OK;
}

// Also makes the CUcontext current, since a context may pass from thread to thread.
offload_status offload_device_open(offload_context *context) {
  if (is_open(context)) {
    TRY_CU(cuCtxSetCurrent(context->device->cuda));
    return OFFLOAD_OK;
  }
  TRY(offload_cuda_prepare(context));
  CUdevice id = 0;
  CUcontext primary;
  TRY(choose(context, &id));
  TRY_CU(cuDevicePrimaryCtxRetain(&primary, id));
  context->device->is_own = true;
  context->device->stream = NULL;
  const offload_status status = offload_cuda_enter(context, primary);
  if (!is_open(context)) offload_cuda.cuDevicePrimaryCtxRelease(id);
  return status;
}

void offload_device_close(offload_context *context) {
  offload_device *device = context->device;
  if (is_open(context)) offload_cuda.cuCtxSetCurrent(device->cuda);
  offload_release_programs(context);
  if (!device) return;
  if (device->failure_note) offload_cuda.cuMemFreeHost(device->failure_note);
  if (device->epoch) offload_cuda.cuEventDestroy(device->epoch);
  if (device->cuda && device->is_own) {
    offload_cuda.cuStreamDestroy(device->stream);
    offload_cuda.cuDevicePrimaryCtxRelease(device->id);
  }
  free(device);
}

const char *offload_device_name(const offload_context *context) {
  return is_open(context) ? context->device->name : NULL;
}

offload_status offload_wait(offload_context *context) {
  if (!is_open(context)) return OFFLOAD_OK;
  TRY(offload_device_open(context));
  TRY_CU(cuStreamSynchronize(context->device->stream));
  return OFFLOAD_OK;
}

// A stream starts its work unasked.
offload_status offload_device_flush(offload_context *context) {
  (void)context;
  return OFFLOAD_OK;
}
