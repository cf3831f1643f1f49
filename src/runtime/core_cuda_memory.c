// Allocates, measures and copies the CUDA device's memory. A buffer's `device` holds a CUdeviceptr.

#include "cuda_internal.h"

static CUdeviceptr address_of(const void *memory) {
  return (CUdeviceptr)(uintptr_t)memory;
}

offload_status offload_device_allocate(offload_context *context, size_t bytes, void **memory) {
  TRY(offload_device_open(context));
  CUdeviceptr address = 0;
  const CUresult error = offload_cuda.cuMemAlloc(&address, bytes);
  *memory = (void *)(uintptr_t)address;
  if (error == CUDA_SUCCESS) return OFFLOAD_OK;
  offload_cuda_fail(context, "cuMemAlloc", error);
  return offload_fail(context, OFFLOAD_OUT_OF_MEMORY, "There is no room for %" PRIu64 " bytes on %s. %s",
                      (uint64_t)bytes, context->device->name, offload_error(context));
}

// The pool frees memory that queued kernels may still use, so this waits for them.
void offload_device_free(void *memory) {
  CUcontext home;
  if (offload_cuda.cuPointerGetAttribute(&home, CU_POINTER_ATTRIBUTE_CONTEXT, address_of(memory)) == CUDA_SUCCESS) {
    offload_cuda.cuCtxSetCurrent(home);
  }
  offload_cuda.cuCtxSynchronize();
  offload_cuda.cuMemFree(address_of(memory));
}

offload_status offload_device_measure(offload_context *context, void *memory, const char *name, size_t *bytes) {
  TRY(offload_device_open(context));
  const CUdeviceptr address = address_of(memory);
  if (address % OFFLOAD_VECTOR_BYTES != 0) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has device memory that is not aligned.", name);
  }
  CUdeviceptr start;
  CUdevice home;
  if (offload_cuda.cuPointerGetAttribute(&home, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address) != CUDA_SUCCESS ||
      offload_cuda.cuMemGetAddressRange(&start, bytes, address) != CUDA_SUCCESS || home != context->device->id) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has device memory that is not on %s.", name,
                        context->device->name);
  }
  *bytes -= (size_t)(address - start);
  return OFFLOAD_OK;
}

static offload_status queue_rows(offload_context *context, CUdeviceptr start, offload_rows rows, offload_place to) {
  CUstream stream = context->device->stream;
  if (rows.count > 1 && rows.width <= rows.pitch && rows.pitch <= (size_t)context->device->max_pitch) {
    const offload_cuda_side host = {.memory_type = CU_MEMORYTYPE_HOST, .host = rows.host, .pitch = rows.pitch};
    const offload_cuda_side device = {.memory_type = CU_MEMORYTYPE_DEVICE, .device = start, .pitch = rows.pitch};
    const bool is_upload = to == OFFLOAD_ON_DEVICE;
    const CUDA_MEMCPY2D copy = {is_upload ? host : device, is_upload ? device : host, rows.width, rows.count};
    TRY_CU(cuMemcpy2DAsync(&copy, stream));
    return OFFLOAD_OK;
  }
  for (size_t row = 0, skipped = 0; row < rows.count; row++, skipped += rows.pitch) {
    if (to == OFFLOAD_ON_DEVICE) {
      TRY_CU(cuMemcpyHtoDAsync(start + skipped, rows.host + skipped, rows.width, stream));
    } else {
      TRY_CU(cuMemcpyDtoHAsync(rows.host + skipped, start + skipped, rows.width, stream));
    }
  }
  return OFFLOAD_OK;
}

offload_status offload_device_copy(offload_context *context, void *memory, offload_rows rows, offload_place to) {
  TRY(offload_device_open(context));
  // The copy's time does not include that of the kernels before it.
  if (context->profiler) TRY(offload_wait(context));
  const offload_activity activity = to == OFFLOAD_ON_DEVICE ? OFFLOAD_UPLOAD : OFFLOAD_DOWNLOAD;
  offload_record *record = offload_begin_record(context, activity, NULL, rows.width * rows.count);
  TRY(queue_rows(context, address_of(memory) + rows.device_offset, rows, to));
  TRY(offload_wait(context));
  offload_end_record(context, record);
  return OFFLOAD_OK;
}
