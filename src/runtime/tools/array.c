// Allocates and fills buffers in host memory, whatever their strides.

#include <string.h>

#include "../internal.h"
#include "pipeline.h"

// An output element that the pipeline never writes keeps this in every byte.
enum { POISON = 0xCD };

size_t element_count(const offload_buffer *buffer) {
  size_t count = 1;
  for (int d = 0; d < buffer->dimensions; d++) count *= (size_t)buffer->dim[d].extent;
  return count;
}

void *element_at(const offload_buffer *buffer, size_t index) {
  int64_t offset = 0;
  uint32_t rest = (uint32_t)index;
  for (int d = 0; d < buffer->dimensions; d++) {
    const uint32_t extent = (uint32_t)buffer->dim[d].extent;
    offset += (int64_t)(rest % extent) * buffer->dim[d].stride;
    rest /= extent;
  }
  return (char *)buffer->host + offset * (int64_t)offload_type_size(buffer->type);
}

void allocate_host(offload_buffer *buffer, const char *name, size_t alignment) {
  quit_on_failure(offload_check_buffer(the_context(), buffer, name));
  const offload_span span = offload_is_empty(buffer) ? (offload_span){0, -1} : offload_span_of(buffer);
  const size_t size = offload_type_size(buffer->type);
  const size_t bytes = (size_t)(span.high - span.low + 1) * size + alignment;
  char *first = (char *)memset(allocate(bytes), POISON, bytes) + (size_t)-span.low * size;
  buffer->host = alignment ? first + (alignment - (uintptr_t)first % alignment) : first;
}

void copy_elements(const offload_buffer *from, const offload_buffer *to) {
  const size_t count = element_count(from), size = offload_type_size(from->type);
  for (size_t i = 0; i < count; i++) memcpy(element_at(to, i), element_at(from, i), size);
}

static uint32_t hash(uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x7FEB352Du;
  bits = (bits ^ (bits >> 15)) * 0x846CA68Bu;
  return bits ^ (bits >> 16);
}

// Wide integers stay small, so that sums of them do not overflow. `offload run` gives the same numbers.
static void set_random(void *element, offload_type type, uint32_t bits) {
  switch (type) {
    case OFFLOAD_BOOL: *(uint8_t *)element = bits & 1; break;
    case OFFLOAD_INT8:
    case OFFLOAD_UINT8: *(uint8_t *)element = (uint8_t)bits; break;
    case OFFLOAD_INT16:
    case OFFLOAD_UINT16: *(uint16_t *)element = (uint16_t)bits; break;
    case OFFLOAD_INT32: *(int32_t *)element = (int32_t)(bits & 1023) - 512; break;
    case OFFLOAD_UINT32: *(uint32_t *)element = bits & 1023; break;
    case OFFLOAD_INT64: *(int64_t *)element = (int64_t)(bits & 1023) - 512; break;
    case OFFLOAD_UINT64: *(uint64_t *)element = bits & 1023; break;
    case OFFLOAD_FLOAT32: *(float *)element = (float)(bits >> 8) / 16777216.0f; break;
    case OFFLOAD_FLOAT64: *(double *)element = (bits >> 8) / 16777216.0; break;
  }
}

void fill_random(const offload_buffer *buffer, uint32_t seed) {
  const size_t count = element_count(buffer);
  for (size_t i = 0; i < count; i++) {
    set_random(element_at(buffer, i), buffer->type, hash((uint32_t)i + seed * 0x9E3779B9u));
  }
}
