// Memory that a descriptor does not own: crops, slices, and what is detached.

#include <stdlib.h>

#include "internal.h"

offload_status offload_crop(offload_context *context, const offload_buffer *whole, int dimension, int32_t min,
                            int32_t extent, offload_buffer *view) {
  TRY(offload_check_buffer(context, whole, "The buffer"));
  if (whole->image) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER,
                        "A buffer that is held in an image has no views. Copy it to the host and release it first.");
  }
  if (dimension < 0 || dimension >= whole->dimensions) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "The buffer has no dimension %d.", dimension);
  }
  const offload_dim dim = whole->dim[dimension];
  if (min < dim.min || extent < 0 || (int64_t)min + extent > dim.min + dim.extent) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER,
                        "A view with min %d and extent %d does not fit dimension %d, which has min %d and extent %d.",
                        min, extent, dimension, dim.min, dim.extent);
  }
  const int64_t shift = (int64_t)(min - dim.min) * dim.stride;
  // A view that takes the place of the whole goes on owning its memory.
  offload_context *owner = view == whole ? whole->owner : NULL;
  *view = *whole;
  view->owner = owner;
  view->dim[dimension] = (offload_dim){min, extent, dim.stride};
  if (view->host) view->host = (char *)view->host + shift * (int64_t)offload_type_size(view->type);
  if (view->device) view->device_offset += shift;
  return OFFLOAD_OK;
}

offload_status offload_slice(offload_context *context, const offload_buffer *whole, int dimension, int32_t position,
                             offload_buffer *view) {
  TRY(offload_crop(context, whole, dimension, position, 1, view));
  view->dimensions--;
  for (int d = dimension; d < view->dimensions; d++) view->dim[d] = view->dim[d + 1];
  return OFFLOAD_OK;
}

void *offload_detach(offload_buffer *buffer) {
  void *memory = buffer->device;
  offload_block **link = buffer->owner ? offload_pool_find(buffer->owner, memory) : NULL;
  offload_block *block = link ? *link : NULL;
  if (block) *link = block->next;
  free(block);
  offload_release(buffer);
  return memory;
}
