// The start and end of a pipeline's call, and the buffers that it allocates in between.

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
  offload_pool_end_call(context);
  return status;
}

// Saturates at INT32_MAX.
static int32_t product(int count, const int32_t *factors) {
  int64_t result = 1;
  for (int i = 0; i < count; i++) {
    result *= factors[i] > 0 ? factors[i] : 0;
    if (result > INT32_MAX) result = INT32_MAX;
  }
  return (int32_t)result;
}

// Rows are copied only of buffers whose dimensions fit a descriptor, so any other may be flat.
static offload_buffer describe(offload_type type, int32_t length, int dimensions, const int32_t *extents) {
  if (length == 0 || dimensions > OFFLOAD_MAX_DIMENSIONS) return offload_dense_buffer(NULL, type, 1, &length);
  int32_t reversed[OFFLOAD_MAX_DIMENSIONS];
  for (int d = 0; d < dimensions; d++) reversed[d] = extents[dimensions - 1 - d];
  return offload_dense_buffer(NULL, type, dimensions, reversed);
}

offload_status offload_allocate_host_side(offload_context *context, offload_buffer *buffer, const char *name,
                                          offload_type type, offload_place place, int dimensions,
                                          const int32_t *extents) {
  const int32_t length = product(dimensions, extents);
  *buffer = describe(type, length, dimensions, extents);
  if (length == INT32_MAX || (size_t)length > SIZE_MAX / offload_type_size(type)) {
    return offload_fail(context, OFFLOAD_OUT_OF_MEMORY, "%s is too large: its size would overflow a 32-bit index.",
                        name);
  }
  if (place != OFFLOAD_ON_DEVICE) {
    const size_t bytes = (size_t)length * offload_type_size(type);
    TRY(offload_pool_take(context, OFFLOAD_ON_HOST, bytes, OFFLOAD_FOR_CALL, &buffer->host));
  }
  // Neither side holds anything yet, so there is nothing to copy.
  buffer->current = OFFLOAD_ON_BOTH;
  return OFFLOAD_OK;
}

offload_status offload_allocate(offload_context *context, offload_buffer *buffer, const char *name,
                                offload_type type, offload_place place, int dimensions, const int32_t *extents) {
  TRY(offload_allocate_host_side(context, buffer, name, type, place, dimensions, extents));
  return place == OFFLOAD_ON_HOST ? OFFLOAD_OK : offload_reserve_on_device(context, buffer);
}

void offload_free(offload_context *context, offload_buffer *buffer) {
  if (buffer->host) offload_pool_give_back(context, buffer->host);
  offload_release(buffer);
}
