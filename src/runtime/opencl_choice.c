// Lists the OpenCL devices, and chooses one by the setters and the environment.

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "opencl_internal.h"

enum { MAX_PLATFORMS = 32, PLATFORM_NOT_FOUND = -1001 };

typedef struct candidate {
  cl_device_id id;
  cl_device_type type;
  char name[OFFLOAD_NAME_BYTES], platform[OFFLOAD_NAME_BYTES];
} candidate;

// GPUs come first, so that the first device that matches is the one to prefer.
typedef struct device_list {
  int count;
  candidate devices[OFFLOAD_MAX_DEVICES];
} device_list;

static const struct {
  const char *name;
  cl_device_type type;
} kinds[] = {{"gpu", CL_DEVICE_TYPE_GPU}, {"acc", CL_DEVICE_TYPE_ACCELERATOR}, {"cpu", CL_DEVICE_TYPE_CPU}};

enum { KIND_COUNT = sizeof kinds / sizeof kinds[0] };

static int kind_of(cl_device_type type) {
  int kind = 0;
  while (kind < KIND_COUNT - 1 && !(type & kinds[kind].type)) kind++;
  return kind;
}

static offload_status add_devices(offload_context *context, cl_platform_id platform, device_list *list) {
  cl_device_id ids[OFFLOAD_MAX_DEVICES];
  cl_uint count;
  // A driver without its hardware fails here, and must not hide the other platforms.
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, OFFLOAD_MAX_DEVICES, ids, &count) != CL_SUCCESS) return OFFLOAD_OK;
  for (cl_uint i = 0; i < count && list->count < OFFLOAD_MAX_DEVICES; i++) {
    candidate found = {.id = ids[i]};
    TRY_CL(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof found.platform, found.platform, NULL));
    TRY_CL(clGetDeviceInfo(found.id, CL_DEVICE_NAME, sizeof found.name, found.name, NULL));
    TRY_CL(clGetDeviceInfo(found.id, CL_DEVICE_TYPE, sizeof found.type, &found.type, NULL));
    int place = list->count++;
    for (; place > 0 && kind_of(list->devices[place - 1].type) > kind_of(found.type); place--) {
      list->devices[place] = list->devices[place - 1];
    }
    list->devices[place] = found;
  }
  return OFFLOAD_OK;
}

static offload_status query_platforms(offload_context *context, device_list *list) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  const cl_int error = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
  if (error != CL_SUCCESS && error != PLATFORM_NOT_FOUND) return offload_cl_fail(context, "clGetPlatformIDs", error);
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) TRY(add_devices(context, platforms[i], list));
  if (list->count > 0) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_NO_DEVICE,
                      "There is no OpenCL device. Install your GPU's OpenCL driver, or PoCL to run on the CPU.");
}

// Some drivers find their devices at the first query, and crash if two threads make it at once.
static offload_status find_devices(offload_context *context, device_list *list) {
  static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&one_at_a_time);
  const offload_status status = query_platforms(context, list);
  pthread_mutex_unlock(&one_at_a_time);
  return status;
}

#define DEVICE_FORMAT "%d: %s (%s, on %s)"

offload_status offload_cl_list_devices(offload_context *context, FILE *stream) {
  device_list *list = calloc(1, sizeof *list);
  if (!list) return offload_out_of_memory(context);
  const offload_status status = find_devices(context, list);
  for (int i = 0; i < list->count; i++) {
    const candidate *device = &list->devices[i];
    fprintf(stream, DEVICE_FORMAT "\n", i, device->name, kinds[kind_of(device->type)].name, device->platform);
  }
  free(list);
  return status;
}

static offload_status parse_type(offload_context *context, const char *setting, const char *text, cl_device_type *type) {
  for (int kind = 0; kind < KIND_COUNT; kind++) {
    const char *name = kinds[kind].name;
    size_t i = 0;
    while (name[i] && tolower((unsigned char)text[i]) == name[i]) i++;
    if (!name[i] && !text[i]) {
      *type = kinds[kind].type;
      return OFFLOAD_OK;
    }
  }
  return offload_fail(context, OFFLOAD_BAD_SETTING, "%s is \"%s\", but must be cpu, gpu or acc.", setting, text);
}

static offload_status choose_from(offload_context *context, const device_list *list, cl_device_id *id) {
  const offload_device *chosen = context->device;
  const char *platform = chosen->platform_name ? chosen->platform_name : getenv("HL_OCL_PLATFORM_NAME");
  const char *type_name = getenv("HL_OCL_DEVICE_TYPE");
  cl_device_type type = chosen->type;
  if (!type && type_name && *type_name) TRY(parse_type(context, "HL_OCL_DEVICE_TYPE", type_name, &type));
  int index = chosen->index;
  if (index < 0) TRY(offload_number_from_environment(context, "HL_GPU_DEVICE", -1, &index));
  if (index < 0) index = 0;

  for (int i = 0, matches = 0; i < list->count; i++) {
    const candidate *device = &list->devices[i];
    if ((!platform || strstr(device->platform, platform)) && (!type || (device->type & type)) && matches++ == index) {
      *id = device->id;
      return OFFLOAD_OK;
    }
  }
  offload_fail(context, OFFLOAD_NO_DEVICE, "No OpenCL device matches platform \"%s\", type %s and index %d. There are:",
               platform ? platform : "", type ? kinds[kind_of(type)].name : "any", index);
  for (int i = 0; i < list->count; i++) {
    const candidate *device = &list->devices[i];
    offload_fail(context, OFFLOAD_NO_DEVICE, "%s\n  " DEVICE_FORMAT, offload_error(context), i, device->name,
                 kinds[kind_of(device->type)].name, device->platform);
  }
  return OFFLOAD_NO_DEVICE;
}

offload_status offload_cl_choose(offload_context *context, cl_device_id *id) {
  device_list *list = calloc(1, sizeof *list);
  if (!list) return offload_out_of_memory(context);
  offload_status status = find_devices(context, list);
  if (status == OFFLOAD_OK) status = choose_from(context, list, id);
  free(list);
  return status;
}

static offload_status check_not_open(offload_context *context) {
  TRY(offload_cl_prepare(context));
  if (!context->device->queue) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_BAD_SETTING, "It is too late to choose a device: the context runs on %s.",
                      context->device->name);
}

offload_status offload_cl_set_platform(offload_context *context, const char *part_of_name) {
  TRY(check_not_open(context));
  return offload_cl_set_text(context, &context->device->platform_name, part_of_name);
}

offload_status offload_cl_set_device_type(offload_context *context, const char *cpu_gpu_or_acc) {
  TRY(check_not_open(context));
  return parse_type(context, "The device type", cpu_gpu_or_acc ? cpu_gpu_or_acc : "", &context->device->type);
}

offload_status offload_cl_set_device_index(offload_context *context, int index) {
  TRY(check_not_open(context));
  if (index < 0) return offload_fail(context, OFFLOAD_BAD_SETTING, "The device index %d is negative.", index);
  context->device->index = index;
  return OFFLOAD_OK;
}
