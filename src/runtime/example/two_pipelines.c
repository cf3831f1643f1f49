// An OpenCL program with its own context, queue and memory, which runs two generated pipelines on
// them. The image passes from one to the other without leaving the device.
//
//   offload compile smooth.cpp -o smooth
//   offload compile threshold.cpp -o threshold
//   cc -pthread two_pipelines.c smooth/host.c threshold/host.c smooth/runtime/*.c -lOpenCL -lm

#include <stdlib.h>

#include "smooth/runtime/offload_opencl.h"
#include "smooth/smooth.h"
#include "threshold/threshold.h"

enum { WIDTH = 16, HEIGHT = 8, LEVEL = 128 };

static void check_cl(cl_int error) {
  if (error == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL failed with status %d.\n", (int)error);
  exit(1);
}

static void check(const offload_context *context, offload_status status) {
  if (status == OFFLOAD_OK) return;
  fprintf(stderr, "%s\n", offload_error(context));
  exit(1);
}

// Describes memory that stays this program's own.
static offload_buffer wrap(cl_mem memory) {
  offload_buffer buffer = offload_dense_buffer(NULL, OFFLOAD_UINT8, 2, (int32_t[]){WIDTH, HEIGHT});
  offload_cl_wrap(&buffer, memory, 0);
  return buffer;
}

static void run_pipelines(cl_command_queue queue, cl_mem image, cl_mem mask) {
  offload_context *context = offload_create_context();
  if (!context) exit(1);
  check(context, offload_cl_use_queue(context, queue));

  offload_buffer input = wrap(image), output = wrap(mask);
  // With no host memory and keep_on_device, the context allocates it on the device.
  offload_buffer middle = offload_dense_buffer(NULL, OFFLOAD_UINT8, 2, (int32_t[]){WIDTH, HEIGHT});
  middle.keep_on_device = true;

  check(context, smooth(context, &input, &middle));
  check(context, threshold(context, &middle, LEVEL, &output));

  offload_release(&middle);
  offload_destroy_context(context);
}

// A bright box with a dark speck, on a dark ground with a bright speck.
static void draw(uint8_t pixels[HEIGHT][WIDTH]) {
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) pixels[y][x] = x >= 2 && x < 10 && y >= 1 && y < 7 ? 255 : 0;
  }
  pixels[3][5] = 0;
  pixels[4][13] = 255;
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int error;
  check_cl(clGetPlatformIDs(1, &platform, NULL));
  check_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context cl = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check_cl(error);
  cl_command_queue queue = clCreateCommandQueue(cl, device, 0, &error);
  check_cl(error);

  uint8_t pixels[HEIGHT][WIDTH];
  draw(pixels);
  cl_mem image = clCreateBuffer(cl, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof pixels, pixels, &error);
  check_cl(error);
  cl_mem mask = clCreateBuffer(cl, CL_MEM_READ_WRITE, sizeof pixels, NULL, &error);
  check_cl(error);

  run_pipelines(queue, image, mask);

  check_cl(clEnqueueReadBuffer(queue, mask, CL_TRUE, 0, sizeof pixels, pixels, 0, NULL, NULL));
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) putchar(pixels[y][x] ? '#' : '.');
    putchar('\n');
  }
  check_cl(clReleaseMemObject(mask));
  check_cl(clReleaseMemObject(image));
  check_cl(clReleaseCommandQueue(queue));
  check_cl(clReleaseContext(cl));
  return 0;
}
