// Opens and closes the OpenCL device, allocates and copies its memory, and reads its clock.

#include <stdlib.h>

#include "opencl_internal.h"

offload_status offload_cl_prepare(offload_context *context) {
  if (context->device) return OFFLOAD_OK;
  context->device = calloc(1, sizeof *context->device);
  if (!context->device) return offload_out_of_memory(context);
  context->device->index = -1;
  return OFFLOAD_OK;
}

offload_status offload_cl_set_text(offload_context *context, char **field, const char *text) {
  char *copy = text ? offload_format("%s", text) : NULL;
  if (text && !copy) return offload_out_of_memory(context);
  free(*field);
  *field = copy;
  return OFFLOAD_OK;
}

offload_status offload_cl_use_queue(offload_context *context, cl_command_queue queue) {
  TRY(offload_cl_prepare(context));
  offload_device *device = context->device;
  if (device->queue) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "The context already runs on %s.", device->name);
  }
  cl_command_queue_properties properties;
  TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
  if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "The queue must run its commands in order.");
  }
  if (context->is_profiling && !(properties & CL_QUEUE_PROFILING_ENABLE)) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "A profile needs a queue with CL_QUEUE_PROFILING_ENABLE.");
  }
  TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &device->cl, NULL));
  TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device->id, NULL));
  TRY_CL(clGetDeviceInfo(device->id, CL_DEVICE_NAME, sizeof device->name, device->name, NULL));
  TRY_CL(clRetainCommandQueue(queue));
  device->queue = queue;
  TRY_CL(clRetainContext(device->cl));
  return OFFLOAD_OK;
}

offload_status offload_device_open(offload_context *context) {
  TRY(offload_cl_prepare(context));
  if (context->device->queue) return OFFLOAD_OK;

  cl_device_id id;
  TRY(offload_cl_choose(context, &id));
  cl_int error;
  cl_context cl = clCreateContext(NULL, 1, &id, NULL, NULL, &error);
  if (error != CL_SUCCESS) return offload_cl_fail(context, "clCreateContext", error);
  cl_command_queue queue = clCreateCommandQueue(cl, id, context->is_profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &error);
  const offload_status status = error == CL_SUCCESS ? offload_cl_use_queue(context, queue)
                                                    : offload_cl_fail(context, "clCreateCommandQueue", error);
  if (queue) clReleaseCommandQueue(queue);
  clReleaseContext(cl);
  return status;
}

void offload_device_close(offload_context *context) {
  offload_device *device = context->device;
  if (!device) return;
  offload_cl_release_programs(device);
  if (device->queue) {
    clReleaseCommandQueue(device->queue);
    clReleaseContext(device->cl);
  }
  free(device->platform_name);
  free(device->build_options);
  free(device->cache_folder);
  free(device);
}

cl_command_queue offload_cl_queue(const offload_context *context) {
  return context->device ? context->device->queue : NULL;
}

offload_status offload_cl_get_queue(offload_context *context, cl_command_queue *queue) {
  TRY(offload_device_open(context));
  *queue = offload_cl_queue(context);
  return OFFLOAD_OK;
}

const char *offload_device_name(const offload_context *context) {
  return offload_cl_queue(context) ? context->device->name : NULL;
}

offload_status offload_wait(offload_context *context) {
  cl_command_queue queue = offload_cl_queue(context);
  if (queue) TRY_CL(clFinish(queue));
  return OFFLOAD_OK;
}

offload_status offload_device_flush(offload_context *context) {
  cl_command_queue queue = offload_cl_queue(context);
  if (queue) TRY_CL(clFlush(queue));
  return OFFLOAD_OK;
}

cl_event *offload_cl_record(offload_context *context, offload_activity activity, const char *name, size_t bytes) {
  offload_record *record = offload_begin_record(context, activity, name, bytes);
  return record ? (cl_event *)&record->events[0] : NULL;
}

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

void offload_cl_wrap(offload_buffer *buffer, cl_mem memory, int64_t offset) {
  offload_release(buffer);
  buffer->keep_on_device = true;
  buffer->current = OFFLOAD_ON_DEVICE;
  buffer->device = memory;
  buffer->device_offset = offset;
}

cl_mem offload_cl_detach(offload_buffer *buffer) {
  cl_mem memory = buffer->device;
  if (buffer->owner) offload_pool_disown(buffer->owner, memory);
  offload_release(buffer);
  return memory;
}
