// What the opencl_*.c files share with each other.

#ifndef OFFLOAD_OPENCL_INTERNAL_H
#define OFFLOAD_OPENCL_INTERNAL_H

#include "host_opencl.h"
#include "internal.h"

enum { OFFLOAD_NAME_BYTES = 1024 };

typedef struct offload_cl_built offload_cl_built;

struct offload_device {
  // What the setters chose. NULL, 0 and -1 stand for no choice.
  char *platform_name;
  cl_device_type type;
  int index;
  char *build_options;

  // The device is open once it has a queue.
  cl_command_queue queue;
  cl_context cl;
  cl_device_id id;
  char name[OFFLOAD_NAME_BYTES];

  offload_cl_built *programs;
  cl_kernel last_kernel;  // The one that is being launched, for messages.
};

// ---- opencl_device.c

// Gives the context its offload_device, which opens nothing.
offload_status offload_cl_prepare(offload_context *context);
offload_status offload_cl_open(offload_context *context);

// Replaces a string that the context owns by a copy of `text`, which may be NULL.
offload_status offload_cl_set_text(offload_context *context, char **field, const char *text);

// ---- opencl_choice.c

offload_status offload_cl_choose(offload_context *context, cl_device_id *id);

// ---- opencl_build.c

// Builds a file on the open device. `extra_options` follow the context's own.
offload_status offload_cl_build(offload_context *context, const char *path, bool strict_float,
                                const char *extra_options, cl_program *program);

// Both give a new string, or NULL if memory has run out.
char *offload_cl_build_log(const offload_context *context, cl_program program);
char *offload_cl_find_kernel_file(const char *host_file);

// ---- opencl_kernel.c

void offload_cl_release_programs(offload_device *device);

#endif
