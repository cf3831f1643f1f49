// The programs and kernels of a context. Each is loaded once, and each launch is checked against the
// device's limits. The driver itself keeps what it compiles from one run to the next.

#include <stdlib.h>
#include <string.h>

#include "cuda_internal.h"

// These are the same on every device that runs our PTX.
enum { MAX_THREADS = 1024, MAX_BLOCK_DEPTH = 64, MAX_GRID_HEIGHT = 65535 };

enum { LOG_BYTES = 1 << 16, NOTE_BYTES = 1 << 16 };

typedef struct named_kernel {
  struct named_kernel *next;
  const char *name;
  CUfunction kernel;
  size_t allowed_shared_bytes;  // The most that a launch has asked for so far.
} named_kernel;

struct offload_cuda_loaded {
  offload_cuda_loaded *next;
  char *path;       // NULL unless the setter chose one.
  CUmodule module;  // NULL until it is loaded.
  named_kernel *kernels;
  char pipeline[];
};

offload_status offload_cuda_load(offload_context *context, const offload_source *source, FILE *log, CUmodule *module) {
  char *report = calloc(2, LOG_BYTES);
  if (!report) return offload_out_of_memory(context);
  char *errors = report + LOG_BYTES;
  void *room = (void *)(uintptr_t)(LOG_BYTES - 1);
  int options[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER,
                   CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_LOG_VERBOSE};
  void *values[] = {report, room, errors, room, (void *)(uintptr_t)(log != NULL)};
  const unsigned count = sizeof options / sizeof options[0];
  const CUresult error = offload_cuda.cuModuleLoadDataEx(module, source->text, count, options, values);
  if (log) fprintf(log, "%s\n", report);
  if (error != CUDA_SUCCESS) {
    *module = NULL;
    offload_cuda_fail(context, "cuModuleLoadDataEx", error);
    offload_fail(context, OFFLOAD_BUILD_FAILED, "%s does not load on %s. %s\n%s", source->path, context->device->name,
                 offload_error(context), errors);
  }
  free(report);
  return error == CUDA_SUCCESS ? OFFLOAD_OK : OFFLOAD_BUILD_FAILED;
}

// A trap takes the device's memory with it, so a kernel leaves its message in the host's.
static offload_status pass_failure_note(offload_context *context, CUmodule module) {
  offload_device *device = context->device;
  if (!device->failure_note) {
    void *note;
    TRY_CU(cuMemHostAlloc(&note, NOTE_BYTES + 1, CU_MEMHOSTALLOC_DEVICEMAP));
    device->failure_note = memset(note, 0, NOTE_BYTES + 1);
  }
  CUdeviceptr variable, start;
  TRY_CU(cuModuleGetGlobal(&variable, NULL, module, "failure_note"));
  TRY_CU(cuMemHostGetDevicePointer(&start, device->failure_note, 0));
  const CUdeviceptr ends[] = {start, start + NOTE_BYTES};
  TRY_CU(cuMemcpyHtoDAsync(variable, ends, sizeof ends, device->stream));
  return offload_wait(context);
}

// Only a program with a require in a kernel has the setting.
static offload_status pass_trap_setting(offload_context *context, CUmodule module) {
  CUdeviceptr setting;
  const CUresult error = offload_cuda.cuModuleGetGlobal(&setting, NULL, module, "trap_on_failure");
  if (error == CUDA_ERROR_NOT_FOUND) return OFFLOAD_OK;
  if (error != CUDA_SUCCESS) return offload_cuda_fail(context, "cuModuleGetGlobal", error);
  const uint32_t traps = context->device->traps;
  TRY_CU(cuMemcpyHtoDAsync(setting, &traps, sizeof traps, context->device->stream));
  TRY(offload_wait(context));
  return traps ? pass_failure_note(context, module) : OFFLOAD_OK;
}

// Returns NULL if memory has run out.
static offload_cuda_loaded *entry_for(offload_device *device, const char *pipeline) {
  offload_cuda_loaded *loaded = device->programs;
  while (loaded && strcmp(loaded->pipeline, pipeline) != 0) loaded = loaded->next;
  if (!loaded && (loaded = calloc(1, sizeof *loaded + strlen(pipeline) + 1))) {
    strcpy(loaded->pipeline, pipeline);
    loaded->next = device->programs;
    device->programs = loaded;
  }
  return loaded;
}

static void unload(offload_cuda_loaded *loaded) {
  for (named_kernel *entry = loaded->kernels, *next; entry; entry = next) {
    next = entry->next;
    free(entry);
  }
  if (loaded->module) offload_cuda.cuModuleUnload(loaded->module);
  free(loaded->path);
  loaded->path = NULL;
  loaded->module = NULL;
  loaded->kernels = NULL;
}

void offload_cuda_release_programs(offload_device *device) {
  for (offload_cuda_loaded *loaded = device->programs, *next; loaded; loaded = next) {
    next = loaded->next;
    unload(loaded);
    free(loaded);
  }
}

offload_status offload_cuda_set_kernel_file(offload_context *context, const char *pipeline, const char *path) {
  if (!pipeline) return offload_fail(context, OFFLOAD_BAD_SETTING, "The pipeline's name is a null pointer.");
  TRY(offload_cuda_prepare(context));
  TRY(offload_wait(context));
  offload_cuda_loaded *loaded = entry_for(context->device, pipeline);
  if (!loaded) return offload_out_of_memory(context);
  unload(loaded);
  if (path && !(loaded->path = offload_format("%s", path))) return offload_out_of_memory(context);
  return OFFLOAD_OK;
}

offload_status offload_cuda_set_trap(offload_context *context, bool traps) {
  TRY(offload_cuda_prepare(context));
  context->device->traps = traps;
  return OFFLOAD_OK;
}

static offload_status load(offload_context *context, const offload_program *program, offload_cuda_loaded **result) {
  TRY(offload_device_open(context));
  offload_cuda_loaded *loaded = *result = entry_for(context->device, program->pipeline);
  if (!loaded) return offload_out_of_memory(context);
  if (loaded->module) return OFFLOAD_OK;
  offload_record *record = offload_begin_record(context, OFFLOAD_BUILD, program->pipeline, 0);
  offload_source source = {0};
  offload_status status = loaded->path ? offload_read_source(context, loaded->path, &source)
                                       : offload_read_own_source(context, program, "kernels.ptx", &source);
  if (status == OFFLOAD_OK) status = offload_cuda_load(context, &source, NULL, &loaded->module);
  offload_free_source(&source);
  offload_end_record(record);
  return status == OFFLOAD_OK ? pass_trap_setting(context, loaded->module) : status;
}

offload_status offload_build_program(offload_context *context, const offload_program *program) {
  offload_cuda_loaded *loaded;
  return context ? load(context, program, &loaded) : OFFLOAD_BAD_SETTING;
}

static offload_status find_kernel(offload_context *context, const offload_program *program, const char *name,
                                  named_kernel **result) {
  offload_cuda_loaded *loaded = NULL;
  TRY(load(context, program, &loaded));
  for (*result = loaded->kernels; *result; *result = (*result)->next) {
    if (strcmp((*result)->name, name) == 0) return OFFLOAD_OK;
  }
  CUfunction kernel;
  const CUresult error = offload_cuda.cuModuleGetFunction(&kernel, loaded->module, name);
  if (error == CUDA_ERROR_NOT_FOUND) {
    return offload_fail(context, OFFLOAD_BUILD_FAILED, "%s must have a kernel named %s.",
                        loaded->path ? loaded->path : "kernels.ptx", name);
  }
  if (error != CUDA_SUCCESS) return offload_cuda_fail(context, "cuModuleGetFunction", error);
  if (!(*result = malloc(sizeof **result))) return offload_out_of_memory(context);
  **result = (named_kernel){.next = loaded->kernels, .name = name, .kernel = kernel};
  loaded->kernels = *result;
  return OFFLOAD_OK;
}

static offload_status check_shape(offload_context *context, const offload_cuda_launch *launch) {
  const unsigned *block = launch->block;
  if ((uint64_t)block[0] * block[1] * block[2] > MAX_THREADS || block[2] > MAX_BLOCK_DEPTH) {
    return offload_fail(context, OFFLOAD_DEVICE_FAILED,
                        "%s has blocks of %ux%ux%u, but CUDA allows %d threads in all, and %d in z. "
                        "Schedule smaller tiles.",
                        launch->name, block[0], block[1], block[2], MAX_THREADS, MAX_BLOCK_DEPTH);
  }
  return OFFLOAD_OK;
}

// A kernel gets more than 48 kB only if it asks.
static offload_status allow_shared(offload_context *context, named_kernel *entry, size_t bytes) {
  const offload_device *device = context->device;
  int declared;
  TRY_CU(cuFuncGetAttribute(&declared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, entry->kernel));
  if (bytes + (size_t)declared > (size_t)device->max_shared_bytes) {
    return offload_fail(context, OFFLOAD_DEVICE_FAILED,
                        "%s needs %" PRIu64 " bytes of shared memory, but %s has %d. Schedule smaller tiles.",
                        entry->name, (uint64_t)bytes + (uint64_t)declared, device->name, device->max_shared_bytes);
  }
  TRY_CU(cuFuncSetAttribute(entry->kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)bytes));
  entry->allowed_shared_bytes = bytes;
  return OFFLOAD_OK;
}

uint32_t offload_cuda_add_shared(offload_cuda_launch *launch, size_t bytes) {
  const size_t start = (launch->shared_bytes + OFFLOAD_VECTOR_BYTES - 1) / OFFLOAD_VECTOR_BYTES * OFFLOAD_VECTOR_BYTES;
  launch->shared_bytes = start + bytes;
  return (uint32_t)start;
}

static void start_part(offload_cuda_launch *launch, int d, unsigned first) {
  const unsigned rest = launch->grid[d] - first;
  launch->first[d] = first;
  launch->part[d] = d > 0 && rest > MAX_GRID_HEIGHT ? MAX_GRID_HEIGHT : rest;
}

bool offload_cuda_next_part(offload_cuda_launch *launch) {
  for (int d = 1; d < 3; d++) {
    const unsigned next = launch->first[d] + launch->part[d];
    const bool has_more = next < launch->grid[d];
    start_part(launch, d, has_more ? next : 0);
    if (has_more) return true;
  }
  return false;
}

static offload_status mark_launch(offload_context *context, int which) {
  offload_record *record = context->device->launching;
  CUevent event = NULL;
  const offload_status status = record ? offload_cuda_mark(context, &event) : OFFLOAD_OK;
  if (record) record->events[which] = event;
  return status;
}

offload_status offload_cuda_begin_launch(offload_context *context, const offload_program *program,
                                         offload_cuda_launch *launch) {
  TRY(check_shape(context, launch));
  named_kernel *entry = NULL;
  TRY(find_kernel(context, program, launch->name, &entry));
  if (launch->shared_bytes > entry->allowed_shared_bytes) TRY(allow_shared(context, entry, launch->shared_bytes));
  for (int d = 0; d < 3; d++) start_part(launch, d, 0);
  launch->kernel = entry->kernel;
  launch->stream = context->device->stream;
  context->device->launching = offload_begin_record(context, OFFLOAD_KERNEL, launch->name, 0);
  return mark_launch(context, 0);
}

offload_status offload_cuda_end_launch(offload_context *context) {
  return mark_launch(context, 1);
}
