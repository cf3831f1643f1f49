// Stands where a device's files would, in a project that runs on the CPU alone.

#include "internal.h"

static offload_status refuse(offload_context *context) {
  return offload_fail(context, OFFLOAD_NO_DEVICE, "This program was built for the CPU alone, and has no device.");
}

offload_status offload_device_open(offload_context *context) {
  return refuse(context);
}

offload_status offload_device_allocate(offload_context *context, size_t bytes, void **memory) {
  (void)bytes, (void)memory;
  return refuse(context);
}

void offload_device_free(void *memory) {
  (void)memory;
}

offload_status offload_device_measure(offload_context *context, void *memory, const char *name, size_t *bytes) {
  (void)memory, (void)name, (void)bytes;
  return refuse(context);
}

offload_status offload_device_copy(offload_context *context, void *memory, offload_rows rows, offload_place to) {
  (void)memory, (void)rows, (void)to;
  return refuse(context);
}

offload_status offload_device_flush(offload_context *context) {
  (void)context;
  return OFFLOAD_OK;
}

void offload_device_settle(offload_context *context, offload_record *record) {
  (void)context, (void)record;
}

void offload_device_close(offload_context *context) {
  (void)context;
}

offload_status offload_wait(offload_context *context) {
  (void)context;
  return OFFLOAD_OK;
}

const char *offload_device_name(const offload_context *context) {
  (void)context;
  return NULL;
}
