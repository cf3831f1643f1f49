// Host and device memory that is used again from call to call. A device block can be handed out
// while kernels still use it, because the queue runs commands in order.

#include <stdlib.h>
#include <string.h>

#include "internal.h"

// The pool holds at most this many times the most that was ever in use at once.
enum { SLACK = 4 };

struct offload_block {
  offload_block *next;
  void *memory;
  size_t bytes;
  offload_place side;
  offload_lease lease;
  const void *table;  // The constant table of which it is a copy, if any.
  offload_image_shape shape;
};

static void free_block(offload_block **link) {
  offload_block *block = *link;
  *link = block->next;
  if (block->side == OFFLOAD_ON_HOST) {
    free(block->memory);
  } else {
    offload_device_free(block->memory);
  }
  free(block);
}

// Frees one side's idle blocks, except for the most recently used that fit in `allowance` bytes.
static void free_idle(offload_context *context, offload_place side, size_t allowance) {
  offload_block **link = &context->blocks;
  while (*link) {
    const bool is_idle = (*link)->side == side && (*link)->lease == OFFLOAD_IDLE;
    if (is_idle && (*link)->bytes > allowance) {
      free_block(link);
    } else {
      if (is_idle) allowance -= (*link)->bytes;
      link = &(*link)->next;
    }
  }
}

static void make_room(offload_context *context, offload_place side, size_t bytes) {
  size_t in_use = bytes;
  for (const offload_block *block = context->blocks; block; block = block->next) {
    if (block->side == side && block->lease != OFFLOAD_IDLE) in_use += block->bytes;
  }
  if (in_use > context->peak_bytes[side]) context->peak_bytes[side] = in_use;
  free_idle(context, side, SLACK * context->peak_bytes[side] - in_use);
}

// Unlinks the smallest idle block that is large enough, unless over half of it would be wasted.
static offload_block *take_idle(offload_context *context, offload_place side, size_t bytes) {
  offload_block **best = NULL;
  for (offload_block **link = &context->blocks; *link; link = &(*link)->next) {
    const offload_block *block = *link;
    const bool fits = block->shape.dimensions == 0 && block->bytes >= bytes && block->bytes / 2 <= bytes;
    if (block->side == side && block->lease == OFFLOAD_IDLE && fits && (!best || block->bytes < (*best)->bytes)) {
      best = link;
    }
  }
  offload_block *block = best ? *best : NULL;
  if (block) *best = block->next;
  return block;
}

static offload_status new_block(offload_context *context, offload_place side, size_t bytes, offload_block **result) {
  offload_block *block = calloc(1, sizeof *block);
  if (!block) return offload_out_of_memory(context);
  block->side = side;
  block->bytes = bytes;
  offload_status status;
  if (side == OFFLOAD_ON_HOST) {
    block->memory = malloc(bytes);
    status = block->memory ? OFFLOAD_OK : offload_out_of_memory(context);
  } else {
    status = offload_device_allocate(context, bytes, &block->memory);
  }
  if (status == OFFLOAD_OK) {
    *result = block;
  } else {
    free(block);
  }
  return status;
}

// Idle blocks may be all that stands in the way.
static offload_status grow(offload_context *context, offload_place side, size_t bytes, offload_block **result) {
  const offload_status status = new_block(context, side, bytes, result);
  if (status != OFFLOAD_OUT_OF_MEMORY) return status;
  pthread_mutex_lock(&context->lock);
  free_idle(context, side, 0);
  pthread_mutex_unlock(&context->lock);
  return new_block(context, side, bytes, result);
}

offload_status offload_pool_take(offload_context *context, offload_place side, size_t bytes, offload_lease lease,
                                 void **memory) {
  if (bytes == 0) bytes = 1;  // Neither malloc nor OpenCL need accept 0.
  pthread_mutex_lock(&context->lock);
  offload_block *block = take_idle(context, side, bytes);
  if (!block) {
    make_room(context, side, bytes);
    pthread_mutex_unlock(&context->lock);
    TRY(grow(context, side, bytes, &block));
    pthread_mutex_lock(&context->lock);
  }
  block->lease = lease;
  block->next = context->blocks;
  context->blocks = block;
  *memory = block->memory;
  pthread_mutex_unlock(&context->lock);
  return OFFLOAD_OK;
}

void *offload_pool_take_image(offload_context *context, const offload_image_shape *shape, offload_lease lease) {
  for (offload_block *block = context->blocks; block; block = block->next) {
    if (block->lease == OFFLOAD_IDLE && memcmp(&block->shape, shape, sizeof *shape) == 0) {
      block->lease = lease;
      return block->memory;
    }
  }
  return NULL;
}

offload_status offload_pool_add_image(offload_context *context, const offload_image_shape *shape, offload_lease lease,
                                      void *image) {
  offload_block *block = malloc(sizeof *block);
  if (!block) {
    offload_device_free(image);
    return offload_out_of_memory(context);
  }
  size_t bytes = offload_type_size(shape->type);
  for (int d = 0; d < shape->dimensions; d++) bytes *= (size_t)shape->extents[d];
  make_room(context, OFFLOAD_ON_DEVICE, bytes);
  *block = (offload_block){context->blocks, image, bytes, OFFLOAD_ON_DEVICE, lease, NULL, *shape};
  context->blocks = block;
  return OFFLOAD_OK;
}

// The link to the block, or the null link that ends the list.
static offload_block **find(offload_context *context, const void *memory) {
  offload_block **link = &context->blocks;
  while (*link && (*link)->memory != memory) link = &(*link)->next;
  return link;
}

void offload_pool_give_back(offload_context *context, const void *memory) {
  pthread_mutex_lock(&context->lock);
  offload_block *block = *find(context, memory);
  if (block) block->lease = OFFLOAD_IDLE;
  pthread_mutex_unlock(&context->lock);
}

size_t offload_pool_measure(offload_context *context, const void *memory) {
  pthread_mutex_lock(&context->lock);
  const offload_block *block = *find(context, memory);
  const size_t bytes = block && block->lease != OFFLOAD_IDLE ? block->bytes : 0;
  pthread_mutex_unlock(&context->lock);
  return bytes;
}

void offload_pool_disown(offload_context *context, const void *memory) {
  offload_block **link = find(context, memory);
  offload_block *block = *link;
  if (block) *link = block->next;
  free(block);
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
  offload_block *block = *find(context, *device);
  block->lease = OFFLOAD_KEPT;
  block->table = table;
  return OFFLOAD_OK;
}

void offload_pool_end_call(offload_context *context) {
  for (offload_block *block = context->blocks; block; block = block->next) {
    if (block->lease == OFFLOAD_FOR_CALL) block->lease = OFFLOAD_IDLE;
  }
}

void offload_trim(offload_context *context) {
  free_idle(context, OFFLOAD_ON_HOST, 0);
  free_idle(context, OFFLOAD_ON_DEVICE, 0);
  context->peak_bytes[OFFLOAD_ON_HOST] = context->peak_bytes[OFFLOAD_ON_DEVICE] = 0;
}

void offload_pool_destroy(offload_context *context) {
  while (context->blocks) free_block(&context->blocks);
}
