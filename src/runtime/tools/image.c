// Reads and writes a buffer's file, whose format its name gives. An image is a buffer of x, y and, if
// it has three dimensions, channels. Its full range maps to the type's, or to 0..1 for floats.

#include <ctype.h>
#include <string.h>

#include "../internal.h"
#include "pipeline.h"

static bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  size_t i = 0;
  while (dot && extension[i] && tolower((unsigned char)dot[i]) == extension[i]) i++;
  return dot && !extension[i] && !dot[i];
}

static bool is_image_file(const char *path) {
  return has_extension(path, ".png") || has_extension(path, ".pgm") || has_extension(path, ".ppm");
}

size_t row_bytes(const picture *image) {
  return (size_t)image->width * (size_t)image->channels * (image->white > UINT8_MAX ? 2 : 1);
}

void allocate_samples(picture *image, const char *path) {
  if ((double)image->width * image->height * image->channels >= INT32_MAX) {
    quit(EXIT_REFUSED, "%s is too large: its size would overflow a 32-bit index.", path);
  }
  image->samples = allocate(row_bytes(image) * (size_t)image->height);
}

// A file interleaves the channels, and a buffer counts them last.
static size_t place_in_file(const picture *image, size_t index) {
  const size_t pixels = (size_t)image->width * (size_t)image->height;
  return index % pixels * (size_t)image->channels + index / pixels;
}

static double sample_at(const picture *image, size_t place) {
  const uint8_t *samples = image->samples;
  const int level = image->white > UINT8_MAX ? samples[2 * place] << 8 | samples[2 * place + 1] : samples[place];
  return fmin((double)level / image->white, 1);
}

static void set_sample(const picture *image, size_t place, double brightness) {
  const long level = lround(fmin(fmax(brightness, 0), 1) * image->white);
  if (image->white > UINT8_MAX) {
    image->samples[2 * place] = (uint8_t)(level >> 8);
    image->samples[2 * place + 1] = (uint8_t)level;
  } else {
    image->samples[place] = (uint8_t)level;
  }
}

static double brightness_of(const void *element, offload_type type) {
  switch (type) {
    case OFFLOAD_UINT8: return *(const uint8_t *)element / (double)UINT8_MAX;
    case OFFLOAD_UINT16: return *(const uint16_t *)element / (double)UINT16_MAX;
    case OFFLOAD_FLOAT32: return *(const float *)element;
    default: return *(const double *)element;
  }
}

static void set_brightness(void *element, offload_type type, double brightness) {
  switch (type) {
    case OFFLOAD_UINT8: *(uint8_t *)element = (uint8_t)lround(brightness * UINT8_MAX); break;
    case OFFLOAD_UINT16: *(uint16_t *)element = (uint16_t)lround(brightness * UINT16_MAX); break;
    case OFFLOAD_FLOAT32: *(float *)element = (float)brightness; break;
    default: *(double *)element = brightness; break;
  }
}

static void check_is_image(const char *path, const argument *use) {
  const offload_type type = use->type;
  const bool has_range =
      type == OFFLOAD_UINT8 || type == OFFLOAD_UINT16 || type == OFFLOAD_FLOAT32 || type == OFFLOAD_FLOAT64;
  if (!has_range || use->dimensions < 2 || use->dimensions > 3) {
    quit(EXIT_REFUSED, "%s is a %d-D buffer of %s, but the image %s needs 2 or 3 dimensions of uint8, uint16 or floats. "
         "Use an .npy file.", use->name, use->dimensions, offload_type_name(type), path);
  }
}

offload_buffer read_buffer(const char *path, const argument *use) {
  if (!is_image_file(path)) return read_npy(path, use);
  check_is_image(path, use);
  const picture image = has_extension(path, ".png") ? read_png(path, use->name) : read_pnm(path, use->name);
  if (use->dimensions == 2 && image.channels > 1) {
    quit(EXIT_REFUSED, "%s has 2 dimensions, so it needs a grey image, but %s has %d channels.", use->name, path,
         image.channels);
  }
  const int32_t extents[] = {image.width, image.height, image.channels};
  offload_buffer buffer = offload_dense_buffer(NULL, use->type, use->dimensions, extents);
  allocate_host(&buffer, path, 0);
  const size_t count = element_count(&buffer);
  for (size_t i = 0; i < count; i++) {
    set_brightness(element_at(&buffer, i), buffer.type, sample_at(&image, place_in_file(&image, i)));
  }
  return buffer;
}

static picture picture_of(const char *path, const argument *output) {
  const offload_buffer *buffer = &output->buffer;
  const size_t count = element_count(buffer);
  if (count == 0) quit(EXIT_REFUSED, "%s is empty, but the image %s cannot be.", output->name, path);
  picture image = {.width = buffer->dim[0].extent,
                   .height = buffer->dim[1].extent,
                   .channels = buffer->dimensions == 3 ? buffer->dim[2].extent : 1,
                   .white = buffer->type == OFFLOAD_UINT8 ? UINT8_MAX : UINT16_MAX};
  allocate_samples(&image, path);
  for (size_t i = 0; i < count; i++) {
    set_sample(&image, place_in_file(&image, i), brightness_of(element_at(buffer, i), buffer->type));
  }
  return image;
}

void write_buffer(const char *path, const argument *output) {
  if (!is_image_file(path)) {
    if (!has_extension(path, ".npy") && strchr(path + offload_folder_length(path), '.')) {
      quit(EXIT_REFUSED, "%s cannot be saved as %s: the formats are .npy, .pgm, .ppm and .png.", output->name, path);
    }
    write_npy(path, output);
    return;
  }
  check_is_image(path, output);
  const picture image = picture_of(path, output);
  const bool is_png = has_extension(path, ".png");
  if (is_png ? image.channels > 4 : image.channels != (has_extension(path, ".pgm") ? 1 : 3)) {
    quit(EXIT_REFUSED, "%s cannot hold the %d channels of %s: a PGM file has 1, a PPM file 3, and a PNG file 1 to 4.",
         path, image.channels, output->name);
  }
  if (is_png) {
    write_png(path, output->name, &image);
  } else {
    write_pnm(path, output->name, &image);
  }
}
