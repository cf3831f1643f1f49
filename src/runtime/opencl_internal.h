// What the OpenCL files share with each other.

#ifndef OFFLOAD_OPENCL_INTERNAL_H
#define OFFLOAD_OPENCL_INTERNAL_H

#include "host_opencl.h"
#include "internal.h"

enum { OFFLOAD_NAME_BYTES = 1024, OFFLOAD_MAX_DEVICES = 128 };

// A context has one once its device is open.
struct offload_device {
  cl_command_queue queue;
  cl_context cl;
  cl_device_id id;
  char name[OFFLOAD_NAME_BYTES];
  offload_kernel *launching;  // The one that host.c asked for last.
};

// ---- core_opencl_choice.c

// A walk over all devices, GPUs first, which picks the one at `index` among those that match.
typedef struct offload_cl_survey {
  const char *platform;  // Part of its name.
  cl_device_type type;
  int index;
  const char *indent;

  int count, matches;
  cl_device_id chosen;  // NULL if none matches.
  char *listing;        // A line for each device, with no final newline. Free it even after a failure.
} offload_cl_survey;

offload_status offload_cl_survey_devices(offload_context *context, offload_cl_survey *survey);
offload_status offload_cl_choose(offload_context *context, cl_device_id *id);

// `setting` is what a message calls the text.
offload_status offload_cl_parse_type(offload_context *context, const char *setting, const char *text,
                                     cl_device_type *type);

// ---- core_opencl_device.c

// Opens the device on a queue, which it retains.
offload_status offload_cl_adopt(offload_context *context, cl_command_queue queue);

// Refuses memory of another cl_context, and otherwise says whether it is a buffer or which kind of image.
offload_status offload_cl_inspect(offload_context *context, cl_mem memory, const char *name, cl_mem_object_type *kind);

// Where a command is to put its event: NULL, unless a profile is being recorded.
cl_event *offload_cl_record(offload_context *context, offload_activity activity, const char *name, size_t bytes);

// ---- core_opencl_build.c

// Both give a new string, or NULL if memory has run out. `extra` follows the context's own options.
char *offload_cl_options(const offload_context *context, const char *extra);
char *offload_cl_build_log(const offload_context *context, cl_program program);

// `path` is what messages call the text.
offload_status offload_cl_compile(offload_context *context, const char *path, const char *text, const char *options,
                                  cl_program *program);

// ---- opencl_cache.c, which a program that is compiled with -DOFFLOAD_NO_CACHE does without

// New memory, or NULL if it fails.
char *offload_cl_binary_of(const offload_device *device, cl_program program, size_t *size);

// A built program, or NULL.
cl_program offload_cl_cache_load(const offload_context *context, const char *text, const char *options);
void offload_cl_cache_store(const offload_context *context, const char *text, const char *options, cl_program program);

#endif
