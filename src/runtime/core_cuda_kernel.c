// Loads PTX, and checks each launch against the device's limits. The driver itself keeps what it
// compiles from one run to the next.

#include <stdlib.h>
#include <string.h>

#include "cuda_internal.h"

// These are the same on every device that runs our PTX.
enum { MAX_THREADS = 1024, MAX_BLOCK_DEPTH = 64, MAX_GRID_HEIGHT = 65535 };

enum { LOG_BYTES = 1 << 16, NOTE_BYTES = 1 << 16 };

const char offload_kernel_file[] = "kernels.ptx";

offload_status offload_cuda_load(offload_context *context, const char *path, const char *text, FILE *log,
                                 CUmodule *module) {
  char *report = calloc(2, LOG_BYTES);
  if (!report) return offload_out_of_memory(context);
  char *errors = report + LOG_BYTES;
  void *room = (void *)(uintptr_t)(LOG_BYTES - 1);
  int options[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER,
                   CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_LOG_VERBOSE};
  void *values[] = {report, room, errors, room, (void *)(uintptr_t)(log != NULL)};
  const unsigned count = sizeof options / sizeof options[0];
  const CUresult error = offload_cuda.cuModuleLoadDataEx(module, text, count, options, values);
  if (log) fprintf(log, "%s\n", report);
  if (error != CUDA_SUCCESS) {
    *module = NULL;
    offload_cuda_fail(context, "cuModuleLoadDataEx", error);
    offload_fail(context, OFFLOAD_BUILD_FAILED, "%s does not load on %s. %s\n%s", path, context->device->name,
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

offload_status offload_device_build(offload_context *context, const offload_program *program, const char *path,
                                    const char *text, void **built) {
  offload_record *record = offload_begin_record(context, OFFLOAD_BUILD, program->pipeline, 0);
  CUmodule module = NULL;
  const offload_status status = offload_cuda_load(context, path, text, NULL, &module);
  offload_end_record(context, record);
  *built = module;
  return status == OFFLOAD_OK ? pass_trap_setting(context, module) : status;
}

offload_status offload_device_create_kernel(offload_context *context, void *built, const char *name, void **kernel) {
  CUfunction function = NULL;
  const CUresult error = offload_cuda.cuModuleGetFunction(&function, built, name);
  *kernel = function;
  if (error == CUDA_SUCCESS) return OFFLOAD_OK;
  const offload_status status = offload_cuda_fail(context, "cuModuleGetFunction", error);
  return error == CUDA_ERROR_NOT_FOUND ? OFFLOAD_BUILD_FAILED : status;
}

void offload_device_release(const offload_built *built) {
  offload_cuda.cuModuleUnload(built->handle);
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
static offload_status allow_shared(offload_context *context, offload_kernel *entry, size_t bytes) {
  const offload_device *device = context->device;
  int declared;
  TRY_CU(cuFuncGetAttribute(&declared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, entry->handle));
  if (bytes + (size_t)declared > (size_t)device->max_shared_bytes) {
    return offload_fail(context, OFFLOAD_DEVICE_FAILED,
                        "%s needs %" PRIu64 " bytes of shared memory, but %s has %d. Schedule smaller tiles.",
                        entry->name, (uint64_t)bytes + (uint64_t)declared, device->name, device->max_shared_bytes);
  }
  TRY_CU(cuFuncSetAttribute(entry->handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)bytes));
  entry->local_bytes = bytes;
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
  TRY(offload_device_open(context));
  offload_kernel *entry = offload_find_kernel(context, program, launch->name);
  if (!entry) TRY(offload_add_kernel(context, program, launch->name, &entry));
  if (launch->shared_bytes > entry->local_bytes) TRY(allow_shared(context, entry, launch->shared_bytes));
  for (int d = 0; d < 3; d++) start_part(launch, d, 0);
  launch->kernel = entry->handle;
  launch->stream = context->device->stream;
  context->device->launching = offload_begin_record(context, OFFLOAD_KERNEL, launch->name, 0);
  return mark_launch(context, 0);
}

offload_status offload_cuda_end_launch(offload_context *context) {
  return mark_launch(context, 1);
}
