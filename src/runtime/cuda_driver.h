// The part of CUDA's driver API that the runtime uses. The driver is loaded when it is first needed,
// so a program builds with no toolkit, and starts on a machine with no GPU.

#ifndef OFFLOAD_CUDA_DRIVER_H
#define OFFLOAD_CUDA_DRIVER_H

#include <stddef.h>

typedef int CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUevent_st *CUevent;

enum { CUDA_SUCCESS = 0, CUDA_ERROR_NOT_FOUND = 500 };
enum { CU_DEVICE_ATTRIBUTE_MAX_PITCH = 11, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97 };
enum { CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8 };
enum { CU_POINTER_ATTRIBUTE_CONTEXT = 1, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9 };
enum { CU_MEMHOSTALLOC_DEVICEMAP = 2 };
enum { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE = 2 };
enum {
  CU_JIT_INFO_LOG_BUFFER = 3,
  CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES = 4,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_JIT_LOG_VERBOSE = 12
};

// One side of a copy of rows.
typedef struct offload_cuda_side {
  size_t x, y;
  int memory_type;
  void *host;
  CUdeviceptr device;
  void *array;
  size_t pitch;
} offload_cuda_side;

typedef struct CUDA_MEMCPY2D {
  offload_cuda_side from, to;
  size_t width, height;
} CUDA_MEMCPY2D;

// Each function's name, the suffix of the version that the driver exports, and its parameters.
#define OFFLOAD_CUDA_FUNCTIONS(X)                                                                              \
  X(cuInit, "", (unsigned flags))                                                                              \
  X(cuGetErrorName, "", (CUresult error, const char **name))                                                   \
  X(cuDeviceGetCount, "", (int *count))                                                                        \
  X(cuDeviceGet, "", (CUdevice *device, int index))                                                            \
  X(cuDeviceGetName, "", (char *name, int bytes, CUdevice device))                                             \
  X(cuDeviceGetAttribute, "", (int *value, int attribute, CUdevice device))                                    \
  X(cuDevicePrimaryCtxRetain, "", (CUcontext *cuda, CUdevice device))                                          \
  X(cuDevicePrimaryCtxRelease, "_v2", (CUdevice device))                                                       \
  X(cuCtxSetCurrent, "", (CUcontext cuda))                                                                     \
  X(cuCtxGetDevice, "", (CUdevice *device))                                                                    \
  X(cuCtxSynchronize, "", (void))                                                                              \
  X(cuStreamCreate, "", (CUstream *stream, unsigned flags))                                                    \
  X(cuStreamSynchronize, "", (CUstream stream))                                                                \
  X(cuStreamDestroy, "_v2", (CUstream stream))                                                                 \
  X(cuEventCreate, "", (CUevent *event, unsigned flags))                                                       \
  X(cuEventRecord, "", (CUevent event, CUstream stream))                                                       \
  X(cuEventElapsedTime, "", (float *milliseconds, CUevent start, CUevent end))                                 \
  X(cuEventDestroy, "_v2", (CUevent event))                                                                    \
  X(cuMemAlloc, "_v2", (CUdeviceptr *memory, size_t bytes))                                                    \
  X(cuMemFree, "_v2", (CUdeviceptr memory))                                                                    \
  X(cuMemHostAlloc, "", (void **memory, size_t bytes, unsigned flags))                                         \
  X(cuMemHostGetDevicePointer, "_v2", (CUdeviceptr *mapped, void *memory, unsigned flags))                     \
  X(cuMemFreeHost, "", (void *memory))                                                                         \
  X(cuMemGetAddressRange, "_v2", (CUdeviceptr *start, size_t *bytes, CUdeviceptr memory))                      \
  X(cuPointerGetAttribute, "", (void *value, int attribute, CUdeviceptr memory))                               \
  X(cuMemcpyHtoDAsync, "_v2", (CUdeviceptr to, const void *from, size_t bytes, CUstream stream))               \
  X(cuMemcpyDtoHAsync, "_v2", (void *to, CUdeviceptr from, size_t bytes, CUstream stream))                     \
  X(cuMemcpy2DAsync, "_v2", (const CUDA_MEMCPY2D *copy, CUstream stream))                                      \
  X(cuModuleLoadDataEx, "", (CUmodule *module, const void *text, unsigned count, int *options, void **values)) \
  X(cuModuleGetFunction, "", (CUfunction *kernel, CUmodule module, const char *name))                          \
  X(cuModuleGetGlobal, "_v2", (CUdeviceptr *memory, size_t *bytes, CUmodule module, const char *name))         \
  X(cuModuleUnload, "", (CUmodule module))                                                                     \
  X(cuFuncGetAttribute, "", (int *value, int attribute, CUfunction kernel))                                    \
  X(cuFuncSetAttribute, "", (CUfunction kernel, int attribute, int value))                                     \
  X(cuLaunchKernel, "",                                                                                        \
    (CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y, \
     unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments, void **extra))

#define OFFLOAD_CUDA_FIELD(name, suffix, parameters) CUresult(*name) parameters;

typedef struct offload_cuda_functions {
  OFFLOAD_CUDA_FUNCTIONS(OFFLOAD_CUDA_FIELD)
} offload_cuda_functions;

// Filled in once, before any device is opened.
extern offload_cuda_functions offload_cuda;

#endif
