// Times a copy within an OpenCL device's memory, which no kernel that moves as many bytes can beat.
// Usage: copy_limit BYTES. It takes the first GPU, or else the first device.

#define _POSIX_C_SOURCE 199309L
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_PLATFORMS = 16, ROUNDS = 50 };

static void check(cl_int error) {
  if (error != CL_SUCCESS) {
    fprintf(stderr, "OpenCL failed with error %d.\n", error);
    exit(1);
  }
}

static cl_device_id choose_device(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count;
  cl_device_id device;
  check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS) return device;
  }
  check(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  return device;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "Usage: copy_limit BYTES\n");
    return 2;
  }
  const size_t bytes = strtoull(argv[1], NULL, 10);
  cl_device_id device = choose_device();
  cl_int error;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
  check(error);
  cl_mem buffers[2];
  for (int i = 0; i < 2; i++) {
    buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    check(error);
    check(clEnqueueFillBuffer(queue, buffers[i], "x", 1, 0, bytes, 0, NULL, NULL));
  }
  check(clFinish(queue));

  double best = 1e9;
  for (int round = 0; round < ROUNDS; round++) {
    const double start = seconds();
    check(clEnqueueCopyBuffer(queue, buffers[0], buffers[1], 0, 0, bytes, 0, NULL, NULL));
    check(clFinish(queue));
    const double taken = seconds() - start;
    if (taken < best) best = taken;
  }
  printf("A copy has a best case of %g sec/iter\n", best);
  return 0;
}
