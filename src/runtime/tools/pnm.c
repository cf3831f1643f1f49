// Reads Netpbm's PGM and PPM files, in binary or as text, and writes them in binary.

#include <ctype.h>

#include "pipeline.h"

// Skips white space and comments, and takes the one character that ends the number.
static int read_number(FILE *file, const char *path, int least, int most) {
  int next = fgetc(file);
  for (bool is_comment = false; next != EOF && (is_comment || next == '#' || isspace(next)); next = fgetc(file)) {
    is_comment = next == '#' || (is_comment && next != '\n' && next != '\r');
  }
  if (next == EOF) quit(EXIT_REFUSED, "%s is truncated.", path);
  int64_t number = isdigit(next) ? 0 : -1;
  for (; isdigit(next) && number <= most; next = fgetc(file)) number = 10 * number + (next - '0');
  if (number < least || number > most) {
    quit(EXIT_REFUSED, "%s is damaged: a number from %d to %d is missing.", path, least, most);
  }
  if (next == '#') ungetc(next, file);
  return (int)number;
}

static void read_text_samples(FILE *file, const char *path, const picture *image) {
  const uint8_t *end = image->samples + row_bytes(image) * (size_t)image->height;
  for (uint8_t *next = image->samples; next < end;) {
    const int level = read_number(file, path, 0, image->white);
    if (image->white > UINT8_MAX) *next++ = (uint8_t)(level >> 8);
    *next++ = (uint8_t)level;
  }
}

picture read_pnm(const char *path, const char *name) {
  FILE *file = open_file(path, "rb", name);
  const int kind = fgetc(file) == 'P' ? fgetc(file) : EOF;
  const bool is_text = kind == '2' || kind == '3', is_binary = kind == '5' || kind == '6';
  if (!is_text && !is_binary) quit(EXIT_REFUSED, "%s is not a PGM or PPM file.", path);
  picture image = {.channels = kind == '3' || kind == '6' ? 3 : 1};
  image.width = read_number(file, path, 1, INT32_MAX);
  image.height = read_number(file, path, 1, INT32_MAX);
  image.white = read_number(file, path, 1, UINT16_MAX);
  allocate_samples(&image, path);
  if (is_text) {
    read_text_samples(file, path, &image);
  } else if (fread(image.samples, row_bytes(&image), (size_t)image.height, file) != (size_t)image.height) {
    quit(EXIT_REFUSED, "%s is truncated.", path);
  }
  fclose(file);
  return image;
}

void write_pnm(const char *path, const char *name, const picture *image) {
  FILE *file = open_file(path, "wb", name);
  fprintf(file, "P%d\n%d %d\n%d\n", image->channels == 1 ? 5 : 6, image->width, image->height, image->white);
  fwrite(image->samples, row_bytes(image), (size_t)image->height, file);
  close_written_file(file, path);
}
