// Keeps a buffer's two sides in step. Both have the same strides, and only elements are copied.

#include <stdlib.h>

#include "internal.h"

// Dimensions in bytes, with positive strides that rise. Those that follow on without a gap are merged.
typedef struct layout {
  size_t width;
  int count;
  struct {
    size_t extent, stride;
  } outer[OFFLOAD_MAX_DIMENSIONS];
} layout;

static int by_stride(const void *a, const void *b) {
  const long long difference = llabs(((const offload_dim *)a)->stride) - llabs(((const offload_dim *)b)->stride);
  return (difference > 0) - (difference < 0);
}

static layout layout_of(offload_buffer buffer) {
  const size_t size = offload_type_size(buffer.type);
  qsort(buffer.dim, (size_t)buffer.dimensions, sizeof(offload_dim), by_stride);
  layout result = {.width = size};
  for (int d = 0; d < buffer.dimensions; d++) {
    const size_t extent = (size_t)buffer.dim[d].extent, stride = (size_t)llabs(buffer.dim[d].stride) * size;
    const int last = result.count - 1;
    if (extent == 1) continue;
    if (last < 0 && stride <= result.width) {
      result.width += (extent - 1) * stride;
    } else if (last >= 0 && stride == result.outer[last].stride * result.outer[last].extent) {
      result.outer[last].extent *= extent;
    } else {
      result.outer[result.count].extent = extent;
      result.outer[result.count++].stride = stride;
    }
  }
  return result;
}

// The innermost of the outer dimensions is in `rows` already. This walks the others, from `d` down.
static offload_status copy_rows(offload_context *context, void *memory, const layout *shape, int d,
                                offload_rows rows, offload_place to) {
  if (d < 1) return offload_device_copy(context, memory, rows, to);
  for (size_t i = 0; i < shape->outer[d].extent; i++) {
    offload_rows part = rows;
    part.host += i * shape->outer[d].stride;
    part.device_offset += i * shape->outer[d].stride;
    TRY(copy_rows(context, memory, shape, d - 1, part, to));
  }
  return OFFLOAD_OK;
}

static offload_status copy_elements(offload_context *context, const offload_buffer *buffer, offload_place to) {
  const layout shape = layout_of(*buffer);
  const int64_t size = (int64_t)offload_type_size(buffer->type), low = offload_span_of(buffer).low;
  const offload_rows rows = {
      .host = (char *)buffer->host + low * size,
      .device_offset = (size_t)((buffer->device_offset + low) * size),
      .width = shape.width,
      .count = shape.count > 0 ? shape.outer[0].extent : 1,
      .pitch = shape.count > 0 ? shape.outer[0].stride : shape.width,
  };
  return copy_rows(context, buffer->device, &shape, shape.count - 1, rows, to);
}

offload_status offload_copy(offload_context *context, offload_buffer *buffer, offload_place to) {
  if (!offload_is_empty(buffer)) {
    if (!buffer->host) return offload_fail(context, OFFLOAD_BAD_BUFFER, "A buffer to copy has a null host pointer.");
    TRY(buffer->image ? buffer->image->copy(context, buffer, to) : copy_elements(context, buffer, to));
  }
  buffer->current = OFFLOAD_ON_BOTH;
  return OFFLOAD_OK;
}

offload_status offload_reserve_on_device(offload_context *context, offload_buffer *buffer) {
  if (buffer->device) return OFFLOAD_OK;
  const offload_span span = offload_is_empty(buffer) ? (offload_span){0, 0} : offload_span_of(buffer);
  const size_t bytes = (size_t)(span.high - span.low + 1) * offload_type_size(buffer->type);
  const offload_lease lease = buffer->keep_on_device ? OFFLOAD_KEPT : OFFLOAD_FOR_CALL;
  TRY(offload_pool_take(context, OFFLOAD_ON_DEVICE, bytes, lease, &buffer->device));
  buffer->device_offset = -span.low;
  buffer->owner = context;
  if (!buffer->host) buffer->current = OFFLOAD_ON_DEVICE;
  return OFFLOAD_OK;
}

offload_status offload_upload(offload_context *context, offload_buffer *buffer) {
  TRY(offload_reserve_on_device(context, buffer));
  return buffer->current == OFFLOAD_ON_HOST ? offload_copy(context, buffer, OFFLOAD_ON_DEVICE) : OFFLOAD_OK;
}

offload_status offload_copy_to_device(offload_context *context, offload_buffer *buffer) {
  TRY(offload_check_buffer(context, buffer, "The buffer"));
  if (!buffer->device) buffer->current = OFFLOAD_ON_HOST;
  buffer->keep_on_device = true;
  return offload_upload(context, buffer);
}

offload_status offload_copy_to_host(offload_context *context, offload_buffer *buffer) {
  TRY(offload_check_buffer(context, buffer, "The buffer"));
  const bool is_stale = buffer->device && buffer->current == OFFLOAD_ON_DEVICE;
  return is_stale ? offload_copy(context, buffer, OFFLOAD_ON_HOST) : OFFLOAD_OK;
}

void offload_mark_host_written(offload_buffer *buffer) {
  buffer->current = OFFLOAD_ON_HOST;
}

void offload_release(offload_buffer *buffer) {
  if (buffer->owner) offload_pool_give_back(buffer->owner, buffer->device);
  buffer->current = OFFLOAD_ON_HOST;
  buffer->device = NULL;
  buffer->device_offset = 0;
  buffer->owner = NULL;
  buffer->image = NULL;
}
