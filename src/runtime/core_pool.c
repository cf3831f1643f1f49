// Host and device memory that is used again from call to call. A device block can be handed out
// while kernels still use it, because the queue runs commands in order.

#include <stdlib.h>
#include <string.h>

#include "internal.h"

// The pool holds at most this many times the most that was ever in use at once.
enum { SLACK = 4 };

static void free_memory(const offload_block *block) {
  if (block->side == OFFLOAD_ON_HOST) {
    free(block->memory);
  } else {
    offload_device_free(block->memory);
  }
}

// Frees one side's idle blocks, except for the most recently used that fit in `allowance` bytes.
static void free_idle(offload_context *context, offload_place side, size_t allowance) {
  offload_block **link = &context->blocks;
  while (*link) {
    offload_block *block = *link;
    const bool is_idle = block->side == side && block->lease == OFFLOAD_IDLE;
    if (is_idle && block->bytes > allowance) {
      *link = block->next;
      free_memory(block);
      free(block);
    } else {
      if (is_idle) allowance -= block->bytes;
      link = &block->next;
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

// A block that would be over half wasted is left for a larger request.
static bool can_serve(const offload_block *block, const offload_block *wanted) {
  return block->lease == OFFLOAD_IDLE && block->side == wanted->side && block->bytes >= wanted->bytes &&
         block->bytes / 2 <= wanted->bytes && memcmp(&block->image, &wanted->image, sizeof block->image) == 0;
}

void *offload_pool_reuse(offload_context *context, const offload_block *wanted) {
  pthread_mutex_lock(&context->lock);
  offload_block **best = NULL;
  for (offload_block **link = &context->blocks; *link; link = &(*link)->next) {
    if (can_serve(*link, wanted) && (!best || (*link)->bytes < (*best)->bytes)) best = link;
  }
  offload_block *block = best ? *best : NULL;
  if (block) {
    *best = block->next;
    block->next = context->blocks;
    context->blocks = block;
    block->lease = wanted->lease;
  } else {
    make_room(context, wanted->side, wanted->bytes);
  }
  pthread_mutex_unlock(&context->lock);
  return block ? block->memory : NULL;
}

offload_status offload_pool_add(offload_context *context, const offload_block *block) {
  offload_block *entry = malloc(sizeof *entry);
  if (!entry) {
    free_memory(block);
    return offload_out_of_memory(context);
  }
  *entry = *block;
  pthread_mutex_lock(&context->lock);
  entry->next = context->blocks;
  context->blocks = entry;
  pthread_mutex_unlock(&context->lock);
  return OFFLOAD_OK;
}

static offload_status allocate(offload_context *context, offload_block *block) {
  if (block->side == OFFLOAD_ON_DEVICE) return offload_device_allocate(context, block->bytes, &block->memory);
  block->memory = malloc(block->bytes);
  return block->memory ? OFFLOAD_OK : offload_out_of_memory(context);
}

offload_status offload_pool_take(offload_context *context, offload_place side, size_t bytes, offload_lease lease,
                                 void **memory) {
  // Neither malloc nor OpenCL need accept 0 bytes.
  offload_block block = {.bytes = bytes > 0 ? bytes : 1, .side = side, .lease = lease};
  *memory = offload_pool_reuse(context, &block);
  if (*memory) return OFFLOAD_OK;
  offload_status status = allocate(context, &block);
  if (status == OFFLOAD_OUT_OF_MEMORY) {
    // Idle blocks may be all that stands in the way.
    pthread_mutex_lock(&context->lock);
    free_idle(context, side, 0);
    pthread_mutex_unlock(&context->lock);
    status = allocate(context, &block);
  }
  if (status == OFFLOAD_OK) status = offload_pool_add(context, &block);
  if (status == OFFLOAD_OK) *memory = block.memory;
  return status;
}

offload_block **offload_pool_find(offload_context *context, const void *memory) {
  offload_block **link = &context->blocks;
  while (*link && (*link)->memory != memory) link = &(*link)->next;
  return link;
}

void offload_pool_give_back(offload_context *context, const void *memory) {
  pthread_mutex_lock(&context->lock);
  offload_block *block = *offload_pool_find(context, memory);
  if (block) block->lease = OFFLOAD_IDLE;
  pthread_mutex_unlock(&context->lock);
}

void offload_trim(offload_context *context) {
  free_idle(context, OFFLOAD_ON_HOST, 0);
  free_idle(context, OFFLOAD_ON_DEVICE, 0);
  context->peak_bytes[OFFLOAD_ON_HOST] = context->peak_bytes[OFFLOAD_ON_DEVICE] = 0;
}
