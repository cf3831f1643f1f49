// The programs and kernels of a context, on any device. Each is made once.

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

// Adds the entry if need be, and gives NULL if memory has run out.
static offload_built *entry_for(offload_context *context, const char *pipeline) {
  offload_built **link = &context->programs;
  while (*link && strcmp((*link)->pipeline, pipeline) != 0) link = &(*link)->next;
  if (!*link) {
    *link = calloc(1, sizeof **link + strlen(pipeline) + 1);
    if (*link) strcpy((*link)->pipeline, pipeline);
  }
  return *link;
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

// All pipelines' files have one name, and their kernels may fit each other's launches. So the heading,
// if an edit has left it, must name this one.
static offload_status check_heading(offload_context *context, const char *path, const char *text, const char *pipeline) {
  char owner[128];
  int length = 0;
  const bool has_heading = sscanf(text, "// %127[^: ]: the kernels that%n", owner, &length) == 1 && length > 0;
  if (!has_heading || strcmp(owner, pipeline) == 0) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_BUILD_FAILED,
                      "%s holds the kernels of %s, not those of %s. Compile each host.c by a path that includes "
                      "its folder, or build its kernels in.",
                      path, owner, pipeline);
}

static offload_status build_text(offload_context *context, const offload_program *program, offload_built *built,
                                 const char *path, const char *text) {
  text = offload_skip_byte_order_mark(text);
  if (!built->path) TRY(check_heading(context, path, text, program->pipeline));
  return offload_device_build(context, program, path, text, &built->handle);
}

static offload_status build_file(offload_context *context, const offload_program *program, offload_built *built,
                                 const char *path) {
  size_t size;
  char *text = offload_read_file(path, &size);
  if (!text) return offload_fail(context, OFFLOAD_BUILD_FAILED, "Cannot read %s: %s.", path, strerror(errno));
  const offload_status status = build_text(context, program, built, path, text);
  free(text);
  return status;
}

offload_status offload_build_program(offload_context *context, const offload_program *program) {
  if (!context) return OFFLOAD_BAD_SETTING;
  TRY(offload_device_open(context));
  offload_built *built = entry_for(context, program->pipeline);
  if (!built) return offload_out_of_memory(context);
  if (built->handle) return OFFLOAD_OK;
  if (built->path) return build_file(context, program, built, built->path);
  if (program->embedded) return build_text(context, program, built, "kernels.inc", program->embedded);
  char *path = find_beside(program->host_file, offload_kernel_file);
  const offload_status status = path ? build_file(context, program, built, path) : offload_out_of_memory(context);
  free(path);
  return status;
}

offload_kernel *offload_find_kernel(offload_context *context, const offload_program *program, const char *name) {
  const offload_built *built = entry_for(context, program->pipeline);
  offload_kernel *kernel = built ? built->kernels : NULL;
  while (kernel && strcmp(kernel->name, name) != 0) kernel = kernel->next;
  return kernel;
}

offload_status offload_add_kernel(offload_context *context, const offload_program *program, const char *name,
                                  offload_kernel **kernel) {
  TRY(offload_build_program(context, program));
  offload_built *built = entry_for(context, program->pipeline);
  offload_kernel *added = malloc(sizeof *added);
  if (!added) return offload_out_of_memory(context);
  *added = (offload_kernel){.next = built->kernels, .name = name};
  const offload_status status = offload_device_create_kernel(context, built->handle, name, &added->handle);
  if (status == OFFLOAD_OK) {
    *kernel = built->kernels = added;
    return OFFLOAD_OK;
  }
  free(added);
  if (status != OFFLOAD_BUILD_FAILED) return status;
  return offload_fail(context, status, "%s must have a kernel named %s. %s",
                      built->path ? built->path : offload_kernel_file, name, offload_error(context));
}

static void unbuild(offload_built *built) {
  if (built->handle) offload_device_release(built);
  built->handle = NULL;
  while (built->kernels) {
    offload_kernel *first = built->kernels;
    built->kernels = first->next;
    free(first);
  }
}

offload_status offload_set_kernel_file(offload_context *context, const char *pipeline, const char *path) {
  if (!pipeline) return offload_fail(context, OFFLOAD_BAD_SETTING, "The pipeline's name is a null pointer.");
  TRY(offload_wait(context));
  offload_built *built = entry_for(context, pipeline);
  if (!built) return offload_out_of_memory(context);
  unbuild(built);
  return offload_set_text(context, &built->path, path);
}

void offload_release_programs(offload_context *context) {
  while (context->programs) {
    offload_built *first = context->programs;
    context->programs = first->next;
    unbuild(first);
    free(first->path);
    free(first);
  }
}
