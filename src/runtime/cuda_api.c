// What offload_cuda.h offers a program: the settings, and sharing its own stream and memory.

#include "cuda_internal.h"

static offload_status check_not_open(offload_context *context) {
  if (!offload_device_name(context)) return offload_cuda_prepare(context);
  return offload_fail(context, OFFLOAD_BAD_SETTING, "The context already runs on %s.", context->device->name);
}

offload_status offload_cuda_set_device_index(offload_context *context, int index) {
  TRY(check_not_open(context));
  if (index < 0) return offload_fail(context, OFFLOAD_BAD_SETTING, "The device index %d is negative.", index);
  return offload_set_number(context, OFFLOAD_DEVICE_INDEX, index);
}

offload_status offload_cuda_list_devices(offload_context *context, FILE *stream) {
  int count;
  TRY(offload_cuda_start_driver(context, &count));
  for (int index = 0; index < count; index++) {
    char name[OFFLOAD_NAME_BYTES];
    TRY(offload_cuda_get_name(context, index, name));
    fprintf(stream, "%d: %s\n", index, name);
  }
  return OFFLOAD_OK;
}

offload_status offload_cuda_use_stream(offload_context *context, struct CUctx_st *cuda, struct CUstream_st *stream) {
  TRY(check_not_open(context));
  if (!cuda) return offload_fail(context, OFFLOAD_BAD_SETTING, "The CUcontext is null.");
  int count;
  TRY(offload_cuda_start_driver(context, &count));
  context->device->is_own = false;
  context->device->stream = stream;
  return offload_cuda_enter(context, cuda);
}

offload_status offload_cuda_get_stream(offload_context *context, struct CUstream_st **stream) {
  TRY(offload_device_open(context));
  *stream = context->device->stream;
  return OFFLOAD_OK;
}

offload_status offload_cuda_set_trap(offload_context *context, bool traps) {
  TRY(offload_cuda_prepare(context));
  context->device->traps = traps;
  return OFFLOAD_OK;
}

offload_status offload_cuda_set_kernel_file(offload_context *context, const char *pipeline, const char *path) {
  return offload_set_kernel_file(context, pipeline, path);
}

void offload_cuda_wrap(offload_buffer *buffer, void *pointer, int64_t offset) {
  const size_t size = offload_type_size(buffer->type), excess = (uintptr_t)pointer % OFFLOAD_VECTOR_BYTES;
  // A pointer into the middle of an element stays as it is, and is refused when it is used.
  const size_t elements = size > 0 && excess % size == 0 ? excess / size : 0;
  offload_release(buffer);
  buffer->device = (void *)((uintptr_t)pointer - elements * size);
  buffer->device_offset = offset + (int64_t)elements;
  buffer->current = OFFLOAD_ON_DEVICE;
  buffer->keep_on_device = true;
}

void *offload_cuda_detach(offload_buffer *buffer) {
  return offload_detach(buffer);
}
