// Images in padded host memory, and what the pipelines in pipelines.ts must make of them.

#ifndef IMAGES_H
#define IMAGES_H

#include "expect.h"
#include "slope/slope.h"

enum { GAIN = 3, STORAGE = 4096, PADDING = -77 };

typedef struct image {
  offload_buffer buffer;
  int32_t storage[STORAGE];
} image;

static inline int32_t *at(const offload_buffer *buffer, int x, int y) {
  const offload_dim *dim = buffer->dim;
  return (int32_t *)buffer->host + (x - dim[0].min) * dim[0].stride + (y - dim[1].min) * dim[1].stride;
}

#define FOR_EACH_PIXEL(buffer)                                                                  \
  for (int y = (buffer)->dim[1].min; y < (buffer)->dim[1].min + (buffer)->dim[1].extent; y++)   \
    for (int x = (buffer)->dim[0].min; x < (buffer)->dim[0].min + (buffer)->dim[0].extent; x++)

// The element at the mins lies in the middle, so that strides can have either sign.
static inline void make_image(image *made, offload_dim x_dim, offload_dim y_dim) {
  for (int i = 0; i < STORAGE; i++) made->storage[i] = PADDING;
  made->buffer = (offload_buffer){
      .host = made->storage + STORAGE / 2, .type = OFFLOAD_INT32, .dimensions = 2, .dim = {x_dim, y_dim}};
}

static inline int32_t pattern(int x, int y) {
  return x * x + 7 * x * y;
}

static inline void make_input(image *made, offload_dim x_dim, offload_dim y_dim) {
  make_image(made, x_dim, y_dim);
  FOR_EACH_PIXEL(&made->buffer) *at(&made->buffer, x, y) = pattern(x, y);
}

static inline int32_t slope_of_pattern(int x, int y) {
  return GAIN * (pattern(x + 1, y) - pattern(x, y)) + x * 100 + y;
}

// Checks every element, and that all else is still padding. It leaves only padding behind.
static inline void expect_slope(image *result) {
  FOR_EACH_PIXEL(&result->buffer) {
    EXPECT(*at(&result->buffer, x, y) == slope_of_pattern(x, y));
    *at(&result->buffer, x, y) = PADDING;
  }
  for (int i = 0; i < STORAGE; i++) EXPECT(result->storage[i] == PADDING);
}

#endif
