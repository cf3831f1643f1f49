// Finds and reads the files that a program needs at run time, from any working directory.

#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

#if defined(_WIN32)
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#else
#include <unistd.h>
#endif

enum { PATH_BYTES = 4096 };

// Leaves `path`, which starts as zeroes, empty if the system does not tell.
static void get_program_path(char path[PATH_BYTES]) {
#if defined(_WIN32)
  const bool is_known = GetModuleFileNameA(NULL, path, PATH_BYTES - 1) != 0;
#elif defined(__APPLE__)
  const bool is_known = _NSGetExecutablePath(path, &(uint32_t){PATH_BYTES}) == 0;
#else
  const bool is_known = readlink("/proc/self/exe", path, PATH_BYTES - 1) > 0;
#endif
  if (!is_known) path[0] = '\0';
}

int offload_folder_length(const char *path) {
  size_t length = strlen(path);
  while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') length--;
  return (int)length;
}

char *offload_beside_program(const char *path) {
  char program[PATH_BYTES] = {0};
  get_program_path(program);
  return offload_format("%.*s%s", offload_folder_length(program), program, path);
}

char *offload_read_file(const char *path, size_t *size) {
  enum { STEP = 1 << 16 };
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  char *bytes = NULL;
  *size = 0;
  while (!feof(file) && !ferror(file)) {
    const size_t room = *size + STEP;
    char *longer = realloc(bytes, *size + room + 1);
    if (!longer) break;
    bytes = longer;
    *size += fread(bytes + *size, 1, room, file);
    bytes[*size] = '\0';
  }
  const int cause = errno;
  if (!feof(file)) {
    free(bytes);
    bytes = NULL;
  }
  fclose(file);
  errno = cause;
  return bytes;
}

// Editors add the mark, and drivers' compilers refuse it.
const char *offload_skip_byte_order_mark(const char *text) {
  return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}
