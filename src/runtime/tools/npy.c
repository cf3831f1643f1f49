// Reads and writes NumPy's .npy files, on a little-endian machine. A file's last axis is dimension 0.

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../internal.h"
#include "pipeline.h"

enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 1 << 16 };

static const char magic[] = "\x93NUMPY";

// In the order of offload_type.
static const char *const codes[] = {"", "b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"};

static void read_bytes(FILE *file, const char *path, void *bytes, size_t count) {
  if (fread(bytes, 1, count, file) == count) return;
  if (ferror(file)) quit(EXIT_REFUSED, "Cannot read %s: %s.", path, strerror(errno));
  quit(EXIT_REFUSED, "%s is truncated.", path);
}

static const char *read_header(FILE *file, const char *path) {
  unsigned char start[MAGIC_BYTES + 2], size[4] = {0};
  read_bytes(file, path, start, sizeof start);
  if (memcmp(start, magic, MAGIC_BYTES) != 0) quit(EXIT_REFUSED, "%s is not an .npy file.", path);
  const int version = start[MAGIC_BYTES];
  if (version < 1 || version > 3) quit(EXIT_REFUSED, "%s has .npy version %d; 1 to 3 can be read.", path, version);
  read_bytes(file, path, size, version == 1 ? 2 : 4);
  const uint32_t bytes = size[0] | (uint32_t)size[1] << 8 | (uint32_t)size[2] << 16 | (uint32_t)size[3] << 24;
  if (bytes > MAX_HEADER_BYTES) quit(EXIT_REFUSED, "%s has a damaged header.", path);
  char *header = allocate(bytes + 1);
  read_bytes(file, path, header, bytes);
  return header;
}

// The header is a Python dictionary.
static const char *value_of(const char *header, const char *key, const char *path) {
  const char *found = strstr(header, key);
  if (found) found = strchr(found, ':');
  if (!found) quit(EXIT_REFUSED, "%s has a damaged header, with no %s.", path, key);
  return found + 1 + strspn(found + 1, " '\"");
}

static void check_type(const char *description, const char *path, const argument *use) {
  if (description[0] == '[') quit(EXIT_REFUSED, "%s must hold numbers, but %s holds records.", use->name, path);
  const int length = (int)strcspn(description, "'\"");
  offload_type type = OFFLOAD_BOOL;
  while (type <= OFFLOAD_FLOAT64 && !(length == 3 && after(description + 1, codes[type]))) type++;
  if (type != use->type) {
    quit(EXIT_REFUSED, "%s must hold %s, but %s holds %s (%.*s).", use->name, offload_type_name(use->type), path,
         offload_type_name(type), length, description);
  }
  if (description[0] == '>' && offload_type_size(type) > 1) {
    quit(EXIT_REFUSED, "%s is big-endian. Save it with astype('<%s').", path, codes[type]);
  }
}

static void parse_shape(const char *text, const char *path, const argument *use, int32_t *extents) {
  int count = 0;
  text = after(text, "(");
  while (text && *(text += strspn(text, " ,L")) != ')') {
    char *end;
    const long long extent = strtoll(text, &end, 10);
    if (extent > INT32_MAX) quit(EXIT_REFUSED, "%s is too large: its size would overflow a 32-bit index.", path);
    if (++count <= use->dimensions) extents[use->dimensions - count] = (int32_t)extent;
    text = end == text || extent < 0 ? NULL : end;
  }
  if (!text) quit(EXIT_REFUSED, "%s has a damaged shape.", path);
  if (count != use->dimensions) {
    quit(EXIT_REFUSED, "%s must have %d dimensions, but %s has %d.", use->name, use->dimensions, path, count);
  }
}

static bool is_in_fortran_order(const char *header, const char *path) {
  const char *value = value_of(header, "fortran_order", path);
  if (!after(value, "True") && !after(value, "False")) quit(EXIT_REFUSED, "%s has a damaged header.", path);
  return after(value, "True") != NULL;
}

// Makes the last dimension vary fastest.
static void reverse_strides(offload_buffer *buffer) {
  for (int d = buffer->dimensions - 1; d >= 0; d--) {
    buffer->dim[d].stride = d + 1 == buffer->dimensions ? 1 : offload_stride_after(buffer, d + 1);
  }
}

offload_buffer read_npy(const char *path, const argument *use) {
  FILE *file = open_file(path, "rb", use->name);
  const char *header = read_header(file, path);
  check_type(value_of(header, "descr", path), path, use);
  int32_t extents[OFFLOAD_MAX_DIMENSIONS];
  parse_shape(value_of(header, "shape", path), path, use, extents);

  offload_buffer buffer = offload_dense_buffer(NULL, use->type, use->dimensions, extents);
  quit_on_failure(offload_check_buffer(the_context(), &buffer, path));
  if (is_in_fortran_order(header, path)) reverse_strides(&buffer);
  // Nothing fills the memory first, so a short file with a huge shape costs none.
  const size_t count = element_count(&buffer);
  buffer.host = allocate(count * offload_type_size(use->type));
  read_bytes(file, path, buffer.host, count * offload_type_size(use->type));
  if (fgetc(file) != EOF) quit(EXIT_REFUSED, "%s holds more data than its shape declares.", path);
  fclose(file);
  if (use->type == OFFLOAD_BOOL) {
    unsigned char *flags = buffer.host;
    for (size_t i = 0; i < count; i++) flags[i] = flags[i] != 0;
  }
  return buffer;
}

void write_npy(const char *path, const argument *output) {
  const offload_buffer *buffer = &output->buffer;
  const size_t count = element_count(buffer), size = offload_type_size(buffer->type);
  char header[512];
  int length = sprintf(header, "{'descr': '%c%s', 'fortran_order': False, 'shape': (", size == 1 ? '|' : '<',
                       codes[buffer->type]);
  for (int d = buffer->dimensions - 1; d >= 0; d--) length += sprintf(header + length, "%d, ", buffer->dim[d].extent);
  length += sprintf(header + length, "), }");
  // The data starts on a multiple of 64 bytes.
  while ((MAGIC_BYTES + 4 + length + 1) % 64 != 0) header[length++] = ' ';
  header[length++] = '\n';

  FILE *file = open_file(path, "wb", output->name);
  fprintf(file, "%s%c%c%c%c%.*s", magic, 1, 0, length % 256, length / 256, length, header);
  for (size_t i = 0; i < count; i++) fwrite(element_at(buffer, i), size, 1, file);
  close_written_file(file, path);
}
