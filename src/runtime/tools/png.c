// Reads and writes PNG files, if the Makefile found libpng. Samples pass with no gamma correction.

#include "pipeline.h"

#ifdef OFFLOAD_HAS_PNG

#include <png.h>

// libpng's error pointer is the file's path.
static void fail(png_structp png, png_const_charp message) {
  FILE *file = png_get_io_ptr(png);
  if (file && feof(file)) message = "it is truncated";
  quit(EXIT_REFUSED, "%s cannot be used as a PNG file: %s.", (const char *)png_get_error_ptr(png), message);
}

static png_bytepp rows_of(const picture *image) {
  png_bytepp rows = allocate((size_t)image->height * sizeof *rows);
  for (int y = 0; y < image->height; y++) rows[y] = image->samples + (size_t)y * row_bytes(image);
  return rows;
}

static png_infop info_for(png_structp png, FILE *file) {
  png_infop info = png_create_info_struct(png);
  if (!info) quit(EXIT_REFUSED, "libpng cannot start.");
  png_init_io(png, file);
  return info;
}

picture read_png(const char *path, const char *name) {
  FILE *file = open_file(path, "rb", name);
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, fail, NULL);
  png_infop info = info_for(png, file);
  png_read_info(png, info);
  png_set_expand(png);  // Palettes become colours, and samples of under 8 bits become bytes.
  png_set_interlace_handling(png);
  png_read_update_info(png, info);

  picture image = {.width = (int)png_get_image_width(png, info),
                   .height = (int)png_get_image_height(png, info),
                   .channels = png_get_channels(png, info),
                   .white = png_get_bit_depth(png, info) == 16 ? UINT16_MAX : UINT8_MAX};
  allocate_samples(&image, path);
  png_read_image(png, rows_of(&image));
  png_read_end(png, NULL);
  png_destroy_read_struct(&png, &info, NULL);
  fclose(file);
  return image;
}

void write_png(const char *path, const char *name, const picture *image) {
  static const int colours[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  FILE *file = open_file(path, "wb", name);
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, (void *)path, fail, NULL);
  png_infop info = info_for(png, file);
  png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, image->white > UINT8_MAX ? 16 : 8,
               colours[image->channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_rows(png, info, rows_of(image));
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
  png_destroy_write_struct(&png, &info);
  close_written_file(file, path);
}

#else

#define WITHOUT_PNG "%s cannot serve for %s: this program was built without libpng. Use .pgm, .ppm or .npy."

picture read_png(const char *path, const char *name) {
  quit(EXIT_REFUSED, WITHOUT_PNG, path, name);
}

void write_png(const char *path, const char *name, const picture *image) {
  (void)image;
  quit(EXIT_REFUSED, WITHOUT_PNG, path, name);
}

#endif
