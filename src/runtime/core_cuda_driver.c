// Loads the CUDA driver, once for the process, and names its errors.

#include <string.h>

#include "cuda_internal.h"

#ifdef _WIN32
#include <windows.h>
#define DRIVER_FILE "nvcuda.dll"
#define OPEN_LIBRARY(file) ((void *)LoadLibraryA(file))
#define FIND_FUNCTION(library, name) ((void *)GetProcAddress(library, name))
#else
#include <dlfcn.h>
#define DRIVER_FILE "libcuda.so.1"
#define OPEN_LIBRARY(file) dlopen(file, RTLD_NOW)
#define FIND_FUNCTION(library, name) dlsym(library, name)
#endif

offload_cuda_functions offload_cuda;

// What the driver lacks: its whole file, one function, or with NULL nothing.
static const char *missing = DRIVER_FILE;

static void find(void *library, const char *name, void *field) {
  void *function = FIND_FUNCTION(library, name);
  if (!function) missing = name;
  memcpy(field, &function, sizeof function);
}

static void load_driver(void) {
  void *library = OPEN_LIBRARY(DRIVER_FILE);
  if (!library) return;
  missing = NULL;
#define FIND(name, suffix, parameters) find(library, #name suffix, &offload_cuda.name);
  OFFLOAD_CUDA_FUNCTIONS(FIND)
}

static const char *name_of(CUresult error) {
  const char *name = NULL;
  return offload_cuda.cuGetErrorName(error, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

offload_status offload_cuda_start_driver(offload_context *context, int *count) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_driver);
  if (missing) {
    return offload_fail(context, OFFLOAD_NO_DEVICE,
                        "There is no CUDA device: %s cannot be loaded. Install or update NVIDIA's driver.", missing);
  }
  CUresult error = offload_cuda.cuInit(0);
  if (error == CUDA_SUCCESS) error = offload_cuda.cuDeviceGetCount(count);
  if (error == CUDA_SUCCESS && *count > 0) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_NO_DEVICE, "There is no CUDA device: the driver says %s.", name_of(error));
}

offload_status offload_cuda_fail(offload_context *context, const char *call, CUresult error) {
  const char *note = context->device ? context->device->failure_note : NULL;
  if (note && *note) {
    return offload_fail(context, OFFLOAD_REQUIREMENT_FAILED,
                        "%s\nThe kernel trapped, which has ended the CUDA context.", note);
  }
  return offload_fail(context, OFFLOAD_DEVICE_FAILED, "%.*s failed with %s (%d).", (int)strcspn(call, "("), call,
                      name_of(error), error);
}
