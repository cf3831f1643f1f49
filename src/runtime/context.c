// A context's lifetime, its run-time choices and its error text.

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

#include "internal.h"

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
  offload_drop_records(context);
  offload_stop_workers(context);
  offload_pool_destroy(context);
  offload_device_close(context);
  pthread_mutex_destroy(&context->lock);
  free(context->error);
  free(context);
}

offload_status offload_set_gpu_ratio(offload_context *context, int eighths) {
  if (eighths < 0 || eighths > OFFLOAD_ALL_ON_GPU) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "The GPU ratio is %d, but must be from 0 to 8.", eighths);
  }
  context->gpu_ratio = eighths;
  return OFFLOAD_OK;
}

int offload_gpu_ratio(const offload_context *context) {
  return context->gpu_ratio;
}

offload_status offload_set_variant(offload_context *context, offload_variant variant) {
  if (variant != OFFLOAD_VARIANT_LOCAL && variant != OFFLOAD_VARIANT_NOLOCAL) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "%d is no offload_variant.", (int)variant);
  }
  context->variant = variant;
  return OFFLOAD_OK;
}

bool offload_uses_local_variant(const offload_context *context) {
  return context->variant == OFFLOAD_VARIANT_LOCAL;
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

offload_status offload_number_from_environment(offload_context *context, const char *name, int least, int *number) {
  const char *text = getenv(name);
  if (!text || !*text) return OFFLOAD_OK;
  char *end;
  const long long value = strtoll(text, &end, 10);
  if (*end || value < least || value > INT_MAX) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "%s is \"%s\", but must be a whole number from %d up.", name,
                        text, least);
  }
  *number = (int)value;
  return OFFLOAD_OK;
}
