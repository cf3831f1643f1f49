// The run-time choices, and the copies of some rows that a stage needs if both sides compute it.

#include "internal.h"

offload_status offload_set_gpu_ratio(offload_context *context, int eighths) {
  if (eighths < 0 || eighths > OFFLOAD_ALL_ON_GPU) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "The GPU ratio is %d, but must be from 0 to 8.", eighths);
  }
  context->gpu_ratio = eighths;
  return OFFLOAD_OK;
}

int offload_gpu_ratio(const offload_context *context) {
  return context->gpu_ratio;
}

offload_status offload_set_variant(offload_context *context, offload_variant variant) {
  if (variant != OFFLOAD_VARIANT_LOCAL && variant != OFFLOAD_VARIANT_NOLOCAL) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "%d is no offload_variant.", (int)variant);
  }
  context->variant = variant;
  return OFFLOAD_OK;
}

bool offload_uses_local_variant(const offload_context *context) {
  return context->variant == OFFLOAD_VARIANT_LOCAL;
}

// Copies whichever of the rows the buffer has.
static offload_status copy_range(offload_context *context, offload_buffer *buffer, offload_place to, int dimension,
                                 int32_t first, int32_t last) {
  if (offload_is_empty(buffer)) return OFFLOAD_OK;
  const offload_dim dim = buffer->dim[dimension];
  if (first < dim.min) first = dim.min;
  if (last > dim.min + dim.extent - 1) last = dim.min + dim.extent - 1;
  if (last < first) return OFFLOAD_OK;
  if (last - first + 1 == dim.extent) return offload_copy(context, buffer, to);
  offload_buffer rows;
  TRY(offload_crop(context, buffer, dimension, first, last - first + 1, &rows));
  return offload_copy(context, &rows, to);
}

offload_status offload_copy_rows(offload_context *context, offload_buffer *buffer, offload_place to, int dimension,
                                 int32_t first, int32_t last) {
  if (to == OFFLOAD_ON_DEVICE) TRY(offload_reserve_on_device(context, buffer));
  if (buffer->current == to || buffer->current == OFFLOAD_ON_BOTH) return OFFLOAD_OK;
  return copy_range(context, buffer, to, dimension, first, last);
}

offload_status offload_join_rows(offload_context *context, offload_buffer *buffer, int dimension, int32_t first,
                                 int32_t last) {
  TRY(copy_range(context, buffer, OFFLOAD_ON_HOST, dimension, first, last));
  buffer->current = OFFLOAD_ON_HOST;
  return OFFLOAD_OK;
}
