// Buffer descriptors: making them, measuring them and checking them.

#include <stdlib.h>

#include "internal.h"

static const struct {
  const char *name;
  size_t size;
} types[] = {{"an unknown type", 0}, {"bool", 1},   {"int8", 1},  {"uint8", 1},  {"int16", 2},   {"uint16", 2},
             {"int32", 4},           {"uint32", 4}, {"int64", 8}, {"uint64", 8}, {"float32", 4}, {"float64", 8}};

static int type_index(offload_type type) {
  return type >= OFFLOAD_BOOL && type <= OFFLOAD_FLOAT64 ? (int)type : 0;
}

size_t offload_type_size(offload_type type) {
  return types[type_index(type)].size;
}

const char *offload_type_name(offload_type type) {
  return types[type_index(type)].name;
}

int32_t offload_stride_after(const offload_buffer *buffer, int dimension) {
  const int64_t stride = llabs((int64_t)buffer->dim[dimension].stride * buffer->dim[dimension].extent);
  return stride > INT32_MAX ? INT32_MAX : (int32_t)stride;
}

offload_buffer offload_dense_buffer(const void *host, offload_type type, int dimensions, const int32_t *extents) {
  offload_buffer buffer = {.host = (void *)host, .type = type, .dimensions = dimensions};
  for (int d = 0; d < dimensions && d < OFFLOAD_MAX_DIMENSIONS; d++) {
    buffer.dim[d].extent = extents[d];
    buffer.dim[d].stride = d == 0 ? 1 : offload_stride_after(&buffer, d - 1);
  }
  return buffer;
}

bool offload_is_empty(const offload_buffer *buffer) {
  for (int d = 0; d < buffer->dimensions; d++) {
    if (buffer->dim[d].extent == 0) return true;
  }
  return false;
}

offload_span offload_span_of(const offload_buffer *buffer) {
  offload_span span = {0, 0};
  for (int d = 0; d < buffer->dimensions; d++) {
    const int64_t reach = (int64_t)buffer->dim[d].stride * (buffer->dim[d].extent - 1);
    if (reach < 0) {
      span.low += reach;
    } else {
      span.high += reach;
    }
  }
  return span;
}

// Generated code adds up coordinates times strides in an int, both from 0 and from the mins.
static bool indices_fit(const offload_buffer *buffer) {
  enum { HEADROOM = 1 << 20 };  // For rounding up to whole tiles, and for stencils.
  int64_t total = 0;
  for (int d = 0; d < buffer->dimensions; d++) {
    const offload_dim dim = buffer->dim[d];
    const int64_t end = (int64_t)dim.min + dim.extent;
    const int64_t reach = (end > 0 ? end : 0) - (dim.min < 0 ? dim.min : 0);
    if (reach > INT32_MAX - HEADROOM) return false;
    if (reach > 1) total += (reach - 1) * llabs(dim.stride);
    if (total >= INT32_MAX) return false;
  }
  if (!buffer->device) return true;
  const int64_t offset = buffer->device_offset;
  return offset > INT32_MIN && offset < INT32_MAX && total + offset + offload_span_of(buffer).low < INT32_MAX;
}

// A kept buffer may have been given a new shape. The pool knows its own sizes, and the driver all others.
static offload_status check_device_memory(offload_context *context, const offload_buffer *buffer, const char *name) {
  if (!buffer->device || offload_is_empty(buffer)) return OFFLOAD_OK;
  if (buffer->image) return buffer->image->check(context, buffer, name);
  size_t bytes;
  if (buffer->owner == context) {
    const offload_block *block = *offload_pool_find(context, buffer->device);
    bytes = block && block->lease != OFFLOAD_IDLE ? block->bytes : 0;
  } else {
    TRY(offload_device_measure(context, buffer->device, name, &bytes));
  }
  const offload_span span = offload_span_of(buffer);
  const int64_t first = buffer->device_offset + span.low, last = buffer->device_offset + span.high;
  const int64_t length = (int64_t)(bytes / offload_type_size(buffer->type));
  if (first < 0 || last >= length) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER,
                        "%s covers elements %" PRId64 " to %" PRId64 " of device memory that holds %" PRId64 ".",
                        name, first, last, length);
  }
  return OFFLOAD_OK;
}

offload_status offload_check_buffer(offload_context *context, const offload_buffer *buffer, const char *name) {
  if (!buffer) return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s is a null pointer.", name);
  if (offload_type_size(buffer->type) == 0) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has no element type.", name);
  }
  if (buffer->dimensions < 0 || buffer->dimensions > OFFLOAD_MAX_DIMENSIONS) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has %d dimensions, but the limit is %d.", name,
                        buffer->dimensions, OFFLOAD_MAX_DIMENSIONS);
  }
  for (int d = 0; d < buffer->dimensions; d++) {
    if (buffer->dim[d].extent < 0) {
      return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has the negative extent %d in dimension %d.", name,
                          buffer->dim[d].extent, d);
    }
  }
  if (!indices_fit(buffer)) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER,
                        "%s is too large: its coordinates times its strides would overflow a 32-bit index.", name);
  }
  return check_device_memory(context, buffer, name);
}
