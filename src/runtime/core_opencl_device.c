// Opens and closes the OpenCL device, and allocates and copies its memory.

#include <stdlib.h>

#include "opencl_internal.h"

offload_status offload_cl_adopt(offload_context *context, cl_command_queue queue) {
  offload_device device = {.queue = queue};
  TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &device.cl, NULL));
  TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device.id, NULL));
  TRY_CL(clGetDeviceInfo(device.id, CL_DEVICE_NAME, sizeof device.name, device.name, NULL));
  context->device = malloc(sizeof device);
  if (!context->device) return offload_out_of_memory(context);
  *context->device = device;
  TRY_CL(clRetainCommandQueue(queue));
  TRY_CL(clRetainContext(device.cl));
  return OFFLOAD_OK;
}

offload_status offload_device_open(offload_context *context) {
  if (context->device) return OFFLOAD_OK;
  cl_device_id id;
  TRY(offload_cl_choose(context, &id));
  cl_int error;
  cl_context cl = clCreateContext(NULL, 1, &id, NULL, NULL, &error);
  if (error != CL_SUCCESS) return offload_cl_fail(context, "clCreateContext", error);
  cl_command_queue queue = clCreateCommandQueue(cl, id, context->profiler ? CL_QUEUE_PROFILING_ENABLE : 0, &error);
  const offload_status status = error == CL_SUCCESS ? offload_cl_adopt(context, queue)
                                                    : offload_cl_fail(context, "clCreateCommandQueue", error);
  if (queue) clReleaseCommandQueue(queue);
  clReleaseContext(cl);
  return status;
}

void offload_device_close(offload_context *context) {
  offload_release_programs(context);
  if (!context->device) return;
  clReleaseCommandQueue(context->device->queue);
  clReleaseContext(context->device->cl);
  free(context->device);
}

cl_command_queue offload_cl_queue(const offload_context *context) {
  return context->device ? context->device->queue : NULL;
}

const char *offload_device_name(const offload_context *context) {
  return context->device ? context->device->name : NULL;
}

offload_status offload_wait(offload_context *context) {
  if (context->device) TRY_CL(clFinish(context->device->queue));
  return OFFLOAD_OK;
}

offload_status offload_device_flush(offload_context *context) {
  if (context->device) TRY_CL(clFlush(context->device->queue));
  return OFFLOAD_OK;
}

cl_event *offload_cl_record(offload_context *context, offload_activity activity, const char *name, size_t bytes) {
  offload_record *record = offload_begin_record(context, activity, name, bytes);
  return record ? (cl_event *)&record->events[0] : NULL;
}

offload_status offload_device_allocate(offload_context *context, size_t bytes, void **memory) {
  TRY(offload_device_open(context));
  cl_int error;
  *memory = clCreateBuffer(context->device->cl, CL_MEM_READ_WRITE, bytes, NULL, &error);
  if (error == CL_SUCCESS) return OFFLOAD_OK;
  offload_cl_fail(context, "clCreateBuffer", error);
  return offload_fail(context, OFFLOAD_OUT_OF_MEMORY, "%s cannot allocate %" PRIu64 " bytes. %s",
                      context->device->name, (uint64_t)bytes, offload_error(context));
}

void offload_device_free(void *memory) {
  clReleaseMemObject(memory);
}

offload_status offload_cl_inspect(offload_context *context, cl_mem memory, const char *name, cl_mem_object_type *kind) {
  TRY(offload_device_open(context));
  cl_context home;
  TRY_CL(clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof home, &home, NULL));
  if (home != context->device->cl) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has device memory from another cl_context.", name);
  }
  TRY_CL(clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof *kind, kind, NULL));
  return OFFLOAD_OK;
}

offload_status offload_device_measure(offload_context *context, void *memory, const char *name, size_t *bytes) {
  cl_mem_object_type kind = 0;
  TRY(offload_cl_inspect(context, memory, name, &kind));
  if (kind != CL_MEM_OBJECT_BUFFER) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s wraps an image, which needs offload_cl_wrap_image.", name);
  }
  TRY_CL(clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof *bytes, bytes, NULL));
  return OFFLOAD_OK;
}

offload_status offload_device_copy(offload_context *context, void *memory, offload_rows rows, offload_place to) {
  cl_command_queue queue = offload_cl_queue(context);
  const size_t start = rows.device_offset, pitch = rows.pitch;
  const size_t origin[] = {start % pitch, start / pitch, 0}, zero[] = {0, 0, 0}, size[] = {rows.width, rows.count, 1};
  const offload_activity activity = to == OFFLOAD_ON_DEVICE ? OFFLOAD_UPLOAD : OFFLOAD_DOWNLOAD;
  cl_event *event = offload_cl_record(context, activity, NULL, rows.width * rows.count);
  if (rows.count == 1 && to == OFFLOAD_ON_DEVICE) {
    TRY_CL(clEnqueueWriteBuffer(queue, memory, CL_TRUE, start, rows.width, rows.host, 0, NULL, event));
  } else if (rows.count == 1) {
    TRY_CL(clEnqueueReadBuffer(queue, memory, CL_TRUE, start, rows.width, rows.host, 0, NULL, event));
  } else if (to == OFFLOAD_ON_DEVICE) {
    TRY_CL(clEnqueueWriteBufferRect(queue, memory, CL_TRUE, origin, zero, size, pitch, 0, pitch, 0, rows.host, 0,
                                    NULL, event));
  } else {
    TRY_CL(clEnqueueReadBufferRect(queue, memory, CL_TRUE, origin, zero, size, pitch, 0, pitch, 0, rows.host, 0,
                                   NULL, event));
  }
  return OFFLOAD_OK;
}
