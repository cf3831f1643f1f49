// Stands in for libcuda.so.1 on a machine with no GPU. Its memory is the host's, so the sanitizers see
// every copy and every leak. It runs no kernel: with FAKE_CUDA_TRACE set, it prints each launch with
// its arguments, named and typed as the PTX declares them. With FAKE_CUDA_FAILURE set, a launch fails a
// require that has this message.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda_driver.h"

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, INVALID_CONTEXT = 201, INVALID_PTX = 218, LAUNCH_FAILED = 719 };
enum { DEVICES = 2, BLOCKS = 256, MAX_GRID_HEIGHT = 65535 };

struct CUctx_st {
  CUdevice device;
};

static struct CUctx_st contexts[DEVICES] = {{0}, {1}};
static __thread CUcontext current;
static uint32_t trap_on_failure = 1;
static char *failure_note[2];
static CUresult lasting_error;

static struct block {
  char *memory;
  size_t bytes;
  CUcontext home;
} blocks[BLOCKS];

static struct block *block_at(CUdeviceptr address) {
  for (struct block *block = blocks; block < blocks + BLOCKS; block++) {
    if (block->memory && address - (uintptr_t)block->memory < block->bytes) return block;
  }
  return NULL;
}

// Defines a function that needs a current context, and then always succeeds.
#define IN_CONTEXT(name, parameters, action) \
  CUresult name parameters {                 \
    if (!current) return INVALID_CONTEXT;    \
    action;                                  \
    return CUDA_SUCCESS;                     \
  }
#define ANYWHERE(name, parameters, action) \
  CUresult name parameters {               \
    action;                                \
    return CUDA_SUCCESS;                   \
  }

ANYWHERE(cuInit, (unsigned flags), )
ANYWHERE(cuGetErrorName, (CUresult error, const char **name), *name = "CUDA_ERROR_FAKE")
ANYWHERE(cuDeviceGetCount, (int *count), *count = DEVICES)
ANYWHERE(cuDeviceGet, (CUdevice *device, int index), *device = index)
ANYWHERE(cuDeviceGetName, (char *name, int bytes, CUdevice device), snprintf(name, bytes, "Fake GPU %d", device))
ANYWHERE(cuDeviceGetAttribute, (int *value, int attribute, CUdevice device),
         *value = attribute == CU_DEVICE_ATTRIBUTE_MAX_PITCH ? 100 : 65536)
ANYWHERE(cuDevicePrimaryCtxRetain, (CUcontext *cuda, CUdevice device), *cuda = &contexts[device])
ANYWHERE(cuDevicePrimaryCtxRelease_v2, (CUdevice device), )
ANYWHERE(cuCtxSetCurrent, (CUcontext cuda), current = cuda)
IN_CONTEXT(cuCtxGetDevice, (CUdevice *device), *device = current->device)
IN_CONTEXT(cuCtxSynchronize, (void), )
IN_CONTEXT(cuStreamCreate, (CUstream *stream, unsigned flags), *stream = malloc(1))
IN_CONTEXT(cuStreamSynchronize, (CUstream stream), if (lasting_error) return lasting_error)
IN_CONTEXT(cuStreamDestroy_v2, (CUstream stream), free(stream))
IN_CONTEXT(cuEventCreate, (CUevent *event, unsigned flags), *event = malloc(1))
IN_CONTEXT(cuEventRecord, (CUevent event, CUstream stream), *(char *)event = 0)
IN_CONTEXT(cuEventElapsedTime, (float *milliseconds, CUevent start, CUevent end), *milliseconds = 2)
IN_CONTEXT(cuEventDestroy_v2, (CUevent event), free(event))
IN_CONTEXT(cuMemcpyHtoDAsync_v2, (CUdeviceptr to, const void *from, size_t bytes, CUstream stream),
           memcpy((void *)to, from, bytes))
IN_CONTEXT(cuMemcpyDtoHAsync_v2, (void *to, CUdeviceptr from, size_t bytes, CUstream stream),
           memcpy(to, (void *)from, bytes))
IN_CONTEXT(cuMemHostAlloc, (void **memory, size_t bytes, unsigned flags), *memory = malloc(bytes))
IN_CONTEXT(cuMemHostGetDevicePointer_v2, (CUdeviceptr *mapped, void *memory, unsigned flags),
           *mapped = (uintptr_t)memory)
IN_CONTEXT(cuMemFreeHost, (void *memory), free(memory))
IN_CONTEXT(cuModuleUnload, (CUmodule module), free(module))
IN_CONTEXT(cuFuncGetAttribute, (int *value, int attribute, CUfunction kernel), *value = 0)
IN_CONTEXT(cuFuncSetAttribute, (CUfunction kernel, int attribute, int value), )

CUresult cuMemAlloc_v2(CUdeviceptr *memory, size_t bytes) {
  if (!current) return INVALID_CONTEXT;
  struct block *block = blocks;
  while (block < blocks + BLOCKS && block->memory) block++;
  if (block == blocks + BLOCKS || bytes > 1 << 30) return OUT_OF_MEMORY;
  *block = (struct block){calloc(bytes, 1), bytes, current};
  *memory = (uintptr_t)block->memory;
  return CUDA_SUCCESS;
}

IN_CONTEXT(cuMemFree_v2, (CUdeviceptr memory), (block_at(memory)->memory = NULL, free((void *)memory)))

CUresult cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr memory) {
  const struct block *block = block_at(memory);
  if (!block) return CUDA_ERROR_NOT_FOUND;
  *start = (uintptr_t)block->memory;
  *bytes = block->bytes;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, int attribute, CUdeviceptr memory) {
  const struct block *block = block_at(memory);
  if (block && attribute == CU_POINTER_ATTRIBUTE_CONTEXT) *(CUcontext *)value = block->home;
  if (block && attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) *(int *)value = block->home->device;
  return block ? CUDA_SUCCESS : INVALID_VALUE;
}

static char *row_of(const offload_cuda_side *side, size_t row) {
  return (side->memory_type == CU_MEMORYTYPE_HOST ? (char *)side->host : (char *)side->device) + row * side->pitch;
}

IN_CONTEXT(cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D *copy, CUstream stream),
           for (size_t row = 0; row < copy->height; row++)
               memcpy(row_of(&copy->to, row), row_of(&copy->from, row), copy->width))

// A module is a copy of its text, and a kernel is the place of its name in that.
CUresult cuModuleLoadDataEx(CUmodule *module, const void *text, unsigned count, int *options, void **values) {
  const int is_ptx = strstr(text, ".version") != NULL;
  for (unsigned i = 0; i < count; i++) {
    if (options[i] == (is_ptx ? CU_JIT_INFO_LOG_BUFFER : CU_JIT_ERROR_LOG_BUFFER)) strcpy(values[i], "The fake log.");
  }
  if (is_ptx) *module = (CUmodule)strcpy(malloc(strlen(text) + 1), text);
  return is_ptx ? CUDA_SUCCESS : INVALID_PTX;
}

CUresult cuModuleGetFunction(CUfunction *kernel, CUmodule module, const char *name) {
  char head[256];
  snprintf(head, sizeof head, ".entry %s(", name);
  *kernel = (CUfunction)strstr((char *)module, head);
  return *kernel ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *memory, size_t *bytes, CUmodule module, const char *name) {
  *memory = strcmp(name, "failure_note") == 0 ? (uintptr_t)failure_note : (uintptr_t)&trap_on_failure;
  return strstr((char *)module, name) ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

static void print_argument(const char *declaration, const void *value) {
  char type[8], name[128];
  sscanf(declaration, ".param .%7s %127[A-Za-z0-9_]", type, name);
  if (strcmp(type, "u64") == 0) {
    printf(" %s=%zuB", name, block_at(*(const CUdeviceptr *)value)->bytes);
  } else if (strcmp(type, "f32") == 0) {
    printf(" %s=%g", name, *(const float *)value);
  } else {
    printf(" %s=%d", name, strcmp(type, "u8") == 0 ? *(const uint8_t *)value : *(const int32_t *)value);
  }
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments,
                        void **extra) {
  if (!current) return INVALID_CONTEXT;
  if (grid_y > MAX_GRID_HEIGHT || grid_z > MAX_GRID_HEIGHT) return INVALID_VALUE;
  if (getenv("FAKE_CUDA_FAILURE") && trap_on_failure) {
    strncpy(failure_note[0], getenv("FAKE_CUDA_FAILURE"), failure_note[1] - failure_note[0]);
    lasting_error = LAUNCH_FAILED;
  }
  if (!getenv("FAKE_CUDA_TRACE")) return CUDA_SUCCESS;
  printf("grid %ux%ux%u, block %ux%ux%u, shared %u, traps %u:", grid_x, grid_y, grid_z, block_x, block_y, block_z,
         shared_bytes, trap_on_failure);
  const char *at = (const char *)kernel, *end = strchr(at, ')');
  while ((at = strstr(at + 1, ".param")) && at < end) print_argument(at, *arguments++);
  printf("\n");
  return CUDA_SUCCESS;
}
