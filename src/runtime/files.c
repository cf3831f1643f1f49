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

// Tries the folder of `host_file` from the program's own folder, and then from the working directory.
static char *find_beside(const char *host_file, const char *name) {
  char *as_given = offload_format("%.*s%s", offload_folder_length(host_file), host_file, name);
  char *from_program = as_given ? offload_beside_program(as_given) : NULL;
  FILE *file = from_program ? fopen(from_program, "rb") : NULL;
  if (!file) {
    free(from_program);
    return as_given;
  }
  fclose(file);
  free(as_given);
  return from_program;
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

const char *offload_skip_byte_order_mark(const char *text) {
  return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

// Editors add byte-order marks, which drivers' compilers refuse.
static offload_status set_source(offload_context *context, const char *path, const char *text, offload_source *source) {
  *source = (offload_source){offload_format("%s", path), offload_format("%s", offload_skip_byte_order_mark(text))};
  return source->path && source->text ? OFFLOAD_OK : offload_out_of_memory(context);
}

offload_status offload_read_source(offload_context *context, const char *path, offload_source *source) {
  size_t size;
  char *text = offload_read_file(path, &size);
  if (!text) return offload_fail(context, OFFLOAD_BUILD_FAILED, "Cannot read %s: %s.", path, strerror(errno));
  const offload_status status = set_source(context, path, text, source);
  free(text);
  return status;
}

// All pipelines' files have one name, and their kernels may fit each other's launches. So the heading,
// if an edit has left it, must name this one.
static offload_status check_heading(offload_context *context, const offload_source *source, const char *pipeline) {
  char owner[128];
  int length = 0;
  const bool has_heading = sscanf(source->text, "// %127[^: ]: the kernels that%n", owner, &length) == 1 && length > 0;
  if (!has_heading || strcmp(owner, pipeline) == 0) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_BUILD_FAILED,
                      "%s holds the kernels of %s, not those of %s. Compile each host.c by a path that includes "
                      "its folder, or build its kernels in.",
                      source->path, owner, pipeline);
}

offload_status offload_read_own_source(offload_context *context, const offload_program *program, const char *name,
                                       offload_source *source) {
  if (program->embedded) {
    TRY(set_source(context, "kernels.inc", program->embedded, source));
  } else {
    char *path = find_beside(program->host_file, name);
    const offload_status status = path ? offload_read_source(context, path, source) : offload_out_of_memory(context);
    free(path);
    TRY(status);
  }
  return check_heading(context, source, program->pipeline);
}

void offload_free_source(offload_source *source) {
  free(source->path);
  free(source->text);
}
