// The start and end of a pipeline's call.

#include "internal.h"

static offload_status check_memory(offload_context *context, const offload_argument *argument) {
  const offload_buffer *buffer = argument->buffer;
  if (offload_is_empty(buffer)) return OFFLOAD_OK;
  if (!buffer->host && (argument->usage & OFFLOAD_USED_ON_HOST)) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has a null host pointer, but the host uses it.",
                        argument->name);
  }
  const bool gets_memory = buffer->keep_on_device && (argument->usage & OFFLOAD_IS_OUTPUT);
  if (!buffer->host && !buffer->device && !gets_memory) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has a null host pointer and no device memory.",
                        argument->name);
  }
  const size_t alignment = argument->alignment ? argument->alignment : offload_type_size(buffer->type);
  if ((uintptr_t)buffer->host % alignment != 0) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has a host pointer that is not aligned to %d bytes.",
                        argument->name, (int)alignment);
  }
  return OFFLOAD_OK;
}

static offload_status check_argument(offload_context *context, const offload_argument *argument) {
  const offload_buffer *buffer = argument->buffer;
  TRY(offload_check_buffer(context, buffer, argument->name));
  if (buffer->type != argument->type) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s must hold %s, but holds %s.", argument->name,
                        offload_type_name(argument->type), offload_type_name(buffer->type));
  }
  if (buffer->dimensions != argument->dimensions) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s must have %d dimensions, but has %d.", argument->name,
                        argument->dimensions, buffer->dimensions);
  }
  return check_memory(context, argument);
}

// Device memory of the other kind than the kernels take is given up, once the host has its data.
static offload_status check_kind(offload_context *context, const offload_argument *arguments, int index) {
  const offload_argument *argument = &arguments[index];
  offload_buffer *buffer = argument->buffer;
  for (int i = 0; i < index; i++) {
    if (arguments[i].buffer == buffer && ((arguments[i].usage ^ argument->usage) & OFFLOAD_IS_IMAGE)) {
      return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s and %s need a descriptor each, since one is an image.",
                          arguments[i].name, argument->name);
    }
  }
  const bool is_image = argument->usage & OFFLOAD_IS_IMAGE;
  if (!buffer->device || is_image == (buffer->image != NULL)) return OFFLOAD_OK;
  if (!buffer->owner || !buffer->host) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "The device memory of %s must %s an image.", argument->name,
                        is_image ? "be" : "not be");
  }
  TRY(offload_copy_to_host(context, buffer));
  offload_release(buffer);
  return OFFLOAD_OK;
}

offload_status offload_begin(offload_context *context, const offload_argument *arguments, int count) {
  if (!context) return OFFLOAD_BAD_SETTING;
  for (int i = 0; i < count; i++) {
    TRY(check_argument(context, &arguments[i]));
    offload_buffer *buffer = arguments[i].buffer;
    if (buffer->device) buffer->keep_on_device = true;
    TRY(check_kind(context, arguments, i));
    if (!buffer->device) buffer->current = OFFLOAD_ON_HOST;
    if (buffer->device && !buffer->host) buffer->current = OFFLOAD_ON_DEVICE;
  }
  return OFFLOAD_OK;
}

offload_status offload_end(offload_context *context, const offload_argument *arguments, int count,
                           offload_status status) {
  for (int i = 0; i < count; i++) {
    if (!arguments[i].buffer->keep_on_device) offload_release(arguments[i].buffer);
  }
  for (offload_block *block = context->blocks; block; block = block->next) {
    if (block->lease == OFFLOAD_FOR_CALL) block->lease = OFFLOAD_IDLE;
  }
  return status;
}
