// Chooses an OpenCL device by the settings.

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "opencl_internal.h"

enum { MAX_PLATFORMS = 32, PLATFORM_NOT_FOUND = -1001 };

// In order of preference.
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

offload_status offload_cl_parse_type(offload_context *context, const char *setting, const char *text,
                                     cl_device_type *type) {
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

// Passes over a device of any other kind.
static offload_status visit(offload_context *context, offload_cl_survey *survey, cl_platform_id home, cl_device_id id,
                            int kind) {
  char name[OFFLOAD_NAME_BYTES], platform[OFFLOAD_NAME_BYTES];
  cl_device_type type;
  TRY_CL(clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL));
  if (kind_of(type) != kind) return OFFLOAD_OK;
  TRY_CL(clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, NULL));
  TRY_CL(clGetPlatformInfo(home, CL_PLATFORM_NAME, sizeof platform, platform, NULL));
  const bool matches = strstr(platform, survey->platform) && (!survey->type || (type & survey->type));
  if (matches && survey->matches++ == survey->index) survey->chosen = id;

  char *before = survey->listing;
  survey->listing = offload_format("%s%s%s%d: %s (%s, on %s)", before ? before : "", before ? "\n" : "",
                                   survey->indent, survey->count++, name, kinds[kind].name, platform);
  free(before);
  return survey->listing ? OFFLOAD_OK : offload_out_of_memory(context);
}

static offload_status visit_all(offload_context *context, offload_cl_survey *survey) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  const cl_int error = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
  if (error != CL_SUCCESS && error != PLATFORM_NOT_FOUND) return offload_cl_fail(context, "clGetPlatformIDs", error);
  for (int kind = 0; kind < KIND_COUNT; kind++) {
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
      cl_device_id ids[OFFLOAD_MAX_DEVICES];
      cl_uint count;
      // A driver without its hardware fails here, and must not hide the other platforms.
      if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, OFFLOAD_MAX_DEVICES, ids, &count) != CL_SUCCESS) continue;
      for (cl_uint i = 0; i < count && i < OFFLOAD_MAX_DEVICES; i++) {
        TRY(visit(context, survey, platforms[p], ids[i], kind));
      }
    }
  }
  if (survey->count > 0) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_NO_DEVICE,
                      "There is no OpenCL device. Install your GPU's OpenCL driver, or PoCL to run on the CPU.");
}

// Some drivers find their devices at the first query, and crash if two threads make it at once.
offload_status offload_cl_survey_devices(offload_context *context, offload_cl_survey *survey) {
  static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&one_at_a_time);
  const offload_status status = visit_all(context, survey);
  pthread_mutex_unlock(&one_at_a_time);
  return status;
}

offload_status offload_cl_choose(offload_context *context, cl_device_id *id) {
  offload_cl_survey survey = {.platform = offload_get_setting(context, OFFLOAD_PLATFORM_NAME, ""), .indent = "  "};
  const char *type = offload_get_setting(context, OFFLOAD_DEVICE_TYPE, "");
  if (*type) TRY(offload_cl_parse_type(context, "HL_OCL_DEVICE_TYPE", type, &survey.type));
  TRY(offload_get_number(context, OFFLOAD_DEVICE_INDEX, -1, &survey.index));
  if (survey.index < 0) survey.index = 0;

  offload_status status = offload_cl_survey_devices(context, &survey);
  if (status == OFFLOAD_OK && !survey.chosen) {
    status = offload_fail(context, OFFLOAD_NO_DEVICE,
                          "No OpenCL device matches platform \"%s\", type %s and index %d. There are:\n%s",
                          survey.platform, *type ? kinds[kind_of(survey.type)].name : "any", survey.index, survey.listing);
  }
  free(survey.listing);
  *id = survey.chosen;
  return status;
}
