// What offload_opencl.h offers a program: the settings, and sharing its own queue and memory.

#include <stdlib.h>

#include "opencl_internal.h"

static offload_status check_not_open(offload_context *context) {
  if (!context->device) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_BAD_SETTING, "It is too late to choose a device: the context already runs on %s.",
                      context->device->name);
}

offload_status offload_cl_set_platform(offload_context *context, const char *part_of_name) {
  TRY(check_not_open(context));
  return offload_set_text(context, &context->settings[OFFLOAD_PLATFORM_NAME], part_of_name);
}

offload_status offload_cl_set_device_type(offload_context *context, const char *cpu_gpu_or_acc) {
  TRY(check_not_open(context));
  cl_device_type type;
  TRY(offload_cl_parse_type(context, "The device type", cpu_gpu_or_acc ? cpu_gpu_or_acc : "", &type));
  return offload_set_text(context, &context->settings[OFFLOAD_DEVICE_TYPE], cpu_gpu_or_acc);
}

offload_status offload_cl_set_device_index(offload_context *context, int index) {
  TRY(check_not_open(context));
  if (index < 0) return offload_fail(context, OFFLOAD_BAD_SETTING, "The device index %d is negative.", index);
  return offload_set_number(context, OFFLOAD_DEVICE_INDEX, index);
}

offload_status offload_cl_list_devices(offload_context *context, FILE *stream) {
  offload_cl_survey survey = {.platform = "", .indent = ""};
  const offload_status status = offload_cl_survey_devices(context, &survey);
  if (survey.listing) fprintf(stream, "%s\n", survey.listing);
  free(survey.listing);
  return status;
}

offload_status offload_cl_set_build_options(offload_context *context, const char *options) {
  return offload_set_text(context, &context->settings[OFFLOAD_BUILD_OPTIONS], options);
}

offload_status offload_cl_set_cache_folder(offload_context *context, const char *folder) {
  return offload_set_text(context, &context->settings[OFFLOAD_CACHE_FOLDER], folder);
}

offload_status offload_cl_set_kernel_file(offload_context *context, const char *pipeline, const char *path) {
  if (context->device) context->device->launching = NULL;
  return offload_set_kernel_file(context, pipeline, path);
}

offload_status offload_cl_use_queue(offload_context *context, cl_command_queue queue) {
  TRY(check_not_open(context));
  cl_command_queue_properties properties;
  TRY_CL(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
  if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "The queue must run its commands in order.");
  }
  if (context->profiler && !(properties & CL_QUEUE_PROFILING_ENABLE)) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "A profile needs a queue with CL_QUEUE_PROFILING_ENABLE.");
  }
  return offload_cl_adopt(context, queue);
}

offload_status offload_cl_get_queue(offload_context *context, cl_command_queue *queue) {
  TRY(offload_device_open(context));
  *queue = offload_cl_queue(context);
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
  return offload_detach(buffer);
}
