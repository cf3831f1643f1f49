// The memory that a pipeline needs beside its arguments: its stages' buffers, and constant tables.

#include "internal.h"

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

offload_status offload_upload_table(offload_context *context, const void *table, size_t bytes, void **device) {
  for (const offload_block *block = context->blocks; block; block = block->next) {
    if (block->table == table) {
      *device = block->memory;
      return OFFLOAD_OK;
    }
  }
  TRY(offload_pool_take(context, OFFLOAD_ON_DEVICE, bytes, OFFLOAD_FOR_CALL, device));
  TRY(offload_device_copy(context, *device, (offload_rows){(char *)table, 0, bytes, 1, bytes}, OFFLOAD_ON_DEVICE));
  offload_block *block = *offload_pool_find(context, *device);
  block->lease = OFFLOAD_KEPT;
  block->table = table;
  return OFFLOAD_OK;
}
