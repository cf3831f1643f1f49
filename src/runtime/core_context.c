// A context's lifetime, its error text and its settings.

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

#include "internal.h"

// In the order of offload_setting.
static const char *const variables[] = {"HL_OCL_PLATFORM_NAME", "HL_OCL_DEVICE_TYPE", "HL_GPU_DEVICE",
                                        "HL_OCL_BUILD_OPTIONS", "OFFLOAD_CACHE_DIR",  "HL_NUM_THREADS"};

offload_context *offload_create_context(void) {
  offload_context *context = calloc(1, sizeof *context);
  if (!context || pthread_mutex_init(&context->lock, NULL) != 0) {
    free(context);
    return NULL;
  }
  context->gpu_ratio = OFFLOAD_ALL_ON_GPU / 2;
  context->variant = OFFLOAD_VARIANT_LOCAL;
  return context;
}

void offload_destroy_context(offload_context *context) {
  if (!context) return;
  offload_wait(context);
  if (context->profiler) context->profiler->drop_records(context);
  if (context->workers) context->stop_workers(context);
  for (offload_block *block = context->blocks; block; block = block->next) block->lease = OFFLOAD_IDLE;
  offload_trim(context);
  offload_device_close(context);
  pthread_mutex_destroy(&context->lock);
  for (int i = 0; i < OFFLOAD_SETTING_COUNT; i++) free(context->settings[i]);
  free(context->error);
  free(context);
}

static char *format_list(const char *format, va_list values) {
  va_list copy;
  va_copy(copy, values);
  const int length = vsnprintf(NULL, 0, format, copy);
  va_end(copy);
  char *text = length < 0 ? NULL : malloc((size_t)length + 1);
  if (text) vsnprintf(text, (size_t)length + 1, format, values);
  return text;
}

char *offload_format(const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *text = format_list(format, values);
  va_end(values);
  return text;
}

offload_status offload_fail(offload_context *context, offload_status status, const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *text = format_list(format, values);
  va_end(values);

  pthread_mutex_lock(&context->lock);
  free(context->error);
  context->error = text;
  pthread_mutex_unlock(&context->lock);
  return status;
}

offload_status offload_out_of_memory(offload_context *context) {
  return offload_fail(context, OFFLOAD_OUT_OF_MEMORY, "The host has run out of memory.");
}

const char *offload_error(const offload_context *context) {
  if (!context) return "The context is null.";
  return context->error ? context->error : "";
}

offload_status offload_set_text(offload_context *context, char **field, const char *text) {
  char *copy = text ? offload_format("%s", text) : NULL;
  if (text && !copy) return offload_out_of_memory(context);
  free(*field);
  *field = copy;
  return OFFLOAD_OK;
}

const char *offload_get_setting(const offload_context *context, offload_setting setting, const char *otherwise) {
  const char *text = context->settings[setting] ? context->settings[setting] : getenv(variables[setting]);
  return text ? text : otherwise;
}

offload_status offload_set_number(offload_context *context, offload_setting setting, int number) {
  char text[sizeof "-2147483648"];
  snprintf(text, sizeof text, "%d", number);
  return offload_set_text(context, &context->settings[setting], text);
}

offload_status offload_get_number(offload_context *context, offload_setting setting, int least, int *number) {
  const char *text = offload_get_setting(context, setting, "");
  char *end = NULL;
  const long long value = *text ? strtoll(text, &end, 10) : least;
  if ((end && *end) || value < least || value > INT_MAX) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "%s is \"%s\", but must be a whole number from %d up.",
                        variables[setting], text, least);
  }
  *number = (int)value;
  return OFFLOAD_OK;
}
