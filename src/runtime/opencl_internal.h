// What the opencl_*.c files share with each other.

#ifndef OFFLOAD_OPENCL_INTERNAL_H
#define OFFLOAD_OPENCL_INTERNAL_H

#include "host_opencl.h"
#include "internal.h"

enum { OFFLOAD_NAME_BYTES = 1024, OFFLOAD_MAX_DEVICES = 128 };

typedef struct offload_cl_built offload_cl_built;

typedef struct offload_cl_kernel {
  struct offload_cl_kernel *next;
  const char *name;
  cl_kernel kernel;
  size_t local_bytes;  // The most local memory in its arguments that is known to fit.
} offload_cl_kernel;

struct offload_device {
  // What the setters chose. NULL, 0 and -1 stand for no choice.
  char *platform_name;
  cl_device_type type;
  int index;
  char *build_options, *cache_folder;

  // The device is open once it has a queue.
  cl_command_queue queue;
  cl_context cl;
  cl_device_id id;
  char name[OFFLOAD_NAME_BYTES];

  offload_cl_built *programs;
  offload_cl_kernel *launching;  // The one that host.c asked for last.
};

// ---- opencl_device.c

// Gives the context its offload_device, which opens nothing.
offload_status offload_cl_prepare(offload_context *context);

// Replaces a string that the context owns by a copy of `text`, which may be NULL.
offload_status offload_cl_set_text(offload_context *context, char **field, const char *text);

// Refuses memory of another cl_context, and otherwise says whether it is a buffer or which kind of image.
offload_status offload_cl_inspect(offload_context *context, cl_mem memory, const char *name, cl_mem_object_type *kind);

// Where a command is to put its event: NULL, unless a profile is being recorded.
cl_event *offload_cl_record(offload_context *context, offload_activity activity, const char *name, size_t bytes);

// ---- opencl_choice.c

offload_status offload_cl_choose(offload_context *context, cl_device_id *id);

// ---- opencl_build.c

typedef struct offload_cl_recipe {
  offload_source source;
  const char *options;  // Any that are to follow the context's own.
  bool strict_float, is_cached;
} offload_cl_recipe;

offload_status offload_cl_build(offload_context *context, const offload_cl_recipe *recipe, cl_program *program);

// Both give new memory, or NULL if they fail.
char *offload_cl_build_log(const offload_context *context, cl_program program);
char *offload_cl_binary_of(const offload_device *device, cl_program program, size_t *size);

// ---- opencl_cache.c

// A new string with all that a binary depends on, or NULL if that cannot be known.
char *offload_cl_cache_key(const offload_device *device, const char *source, const char *options);

// A built program, or NULL.
cl_program offload_cl_cache_load(const offload_device *device, const char *key, const char *options);
void offload_cl_cache_store(const offload_device *device, const char *key, cl_program program);

// ---- opencl_kernel.c

void offload_cl_release_programs(offload_device *device);

#endif
