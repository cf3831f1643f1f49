// What any of the command-line tools needs: memory, files, a context, and a way to end.

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "../internal.h"
#include "process.h"

static offload_context *context;
static void **allocations;
static size_t allocation_count;

void finish(int exit_status) {
  offload_destroy_context(context);
  while (allocation_count > 0) free(allocations[--allocation_count]);
  free(allocations);
  exit(exit_status);
}

void quit(int exit_status, const char *format, ...) {
  va_list values;
  va_start(values, format);
  fflush(stdout);
  fputs("error: ", stderr);
  vfprintf(stderr, format, values);
  fputs(exit_status == EXIT_USAGE ? "\nRun with --help to see the arguments.\n" : "\n", stderr);
  va_end(values);
  finish(exit_status);
}

void quit_on_failure(offload_status status) {
  if (status != OFFLOAD_OK) quit(status == OFFLOAD_BAD_SETTING ? EXIT_USAGE : EXIT_REFUSED, "%s", offload_error(context));
}

offload_context *the_context(void) {
  if (!context) context = offload_create_context();
  if (!context) quit(EXIT_REFUSED, "The host has run out of memory.");
  return context;
}

void *allocate(size_t bytes) {
  void **longer = realloc(allocations, (allocation_count + 1) * sizeof *allocations);
  if (longer) allocations = longer;
  void *memory = longer ? calloc(bytes ? bytes : 1, 1) : NULL;
  if (!memory) quit(EXIT_REFUSED, "The host cannot allocate %" PRIu64 " bytes.", (uint64_t)bytes);
  allocations[allocation_count++] = memory;
  return memory;
}

char *adopt(char *text) {
  if (!text) quit(EXIT_REFUSED, "The host has run out of memory.");
  char *copy = strcpy(allocate(strlen(text) + 1), text);
  free(text);
  return copy;
}

FILE *open_file(const char *path, const char *mode, const char *name) {
  FILE *file = fopen(path, mode);
  if (!file) quit(EXIT_REFUSED, "Cannot %s %s for %s: %s.", *mode == 'r' ? "read" : "write", path, name, strerror(errno));
  return file;
}

const char *read_text(const char *path) {
  size_t size;
  char *bytes = offload_read_file(path, &size);
  if (!bytes) quit(EXIT_REFUSED, "Cannot read %s: %s.", path, strerror(errno));
  return offload_skip_byte_order_mark(adopt(bytes));
}

void close_written_file(FILE *file, const char *path) {
  const bool has_failed = ferror(file);
  if (fclose(file) != 0 || has_failed) quit(EXIT_REFUSED, "Cannot write %s: %s.", path, strerror(errno));
}

const char *after(const char *word, const char *prefix) {
  while (*prefix && *prefix == *word) prefix++, word++;
  return *prefix ? NULL : word;
}

int parse_count(const char *text, const char *word) {
  char *end;
  const long long count = strtoll(text, &end, 10);
  if (end == text || *end || count < 0 || count > INT32_MAX) quit(EXIT_USAGE, "%s needs a whole number from 0 up.", word);
  return (int)count;
}
