/* Launches one kernel on PoCL.
 *
 *   launch SOURCE KERNEL GROUPS_X GROUPS_Y GROUPS_Z SIZE_X SIZE_Y SIZE_Z ARGUMENT...
 *
 * An argument is mPATH for memory, which is written back, sPATH for a scalar, or lBYTES for local
 * memory. An image is iFORMAT,WIDTH,HEIGHT,DEPTH,PATH, with 0 for a dimension that it lacks. */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_ARGUMENT = 9, MAX_ARGUMENTS = 64, MAX_PLATFORMS = 8 };

static void check(int status, const char *what) {
  if (status != 0) {
    fprintf(stderr, "%s failed (%d)\n", what, status);
    exit(1);
  }
}

static char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  check(file == NULL || fseek(file, 0, SEEK_END), path);
  *size = (size_t)ftell(file);
  rewind(file);
  char *bytes = malloc(*size);
  check(bytes == NULL || fread(bytes, 1, *size, file) != *size || fclose(file), path);
  return bytes;
}

static cl_device_id find_pocl(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "clGetPlatformIDs");
  cl_device_id device = NULL;
  for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
    char name[256] = "";
    check(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL), "name");
    if (strstr(name, "Portable") != NULL) {
      check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    }
  }
  check(device == NULL, "finding PoCL");
  return device;
}

static cl_kernel build(cl_context context, cl_device_id device, const char *path, const char *name) {
  size_t size;
  cl_int status;
  const char *source = read_file(path, &size);
  cl_program program = clCreateProgramWithSource(context, 1, &source, &size, &status);
  check(status, "clCreateProgramWithSource");
  if (clBuildProgram(program, 1, &device, "-cl-std=CL1.2 -w", NULL, NULL) != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    check(1, log);
  }
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status, "clCreateKernel");
  return kernel;
}

static cl_mem create_image(cl_context context, const char *argument, void *bytes, size_t region[3]) {
  cl_image_format format = {.image_channel_order = CL_R};
  size_t width, height, depth;
  check(sscanf(argument, "i%u,%zu,%zu,%zu", &format.image_channel_data_type, &width, &height, &depth) != 4, argument);
  const cl_image_desc shape = {
      .image_type = depth ? CL_MEM_OBJECT_IMAGE3D : height ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE1D,
      .image_width = region[0] = width,
      .image_height = region[1] = height ? height : 1,
      .image_depth = region[2] = depth ? depth : 1,
  };
  cl_int status;
  cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, bytes, &status);
  check(status, "clCreateImage");
  return image;
}

static const char *path_in(const char *argument) {
  return argument[0] == 'i' ? strrchr(argument, ',') + 1 : argument + 1;
}

int main(int argc, char **argv) {
  check(argc < FIRST_ARGUMENT || argc > FIRST_ARGUMENT + MAX_ARGUMENTS, "reading the arguments");
  cl_int status;
  cl_device_id device = find_pocl();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "clCreateCommandQueue");
  cl_kernel kernel = build(context, device, argv[1], argv[2]);

  char **args = argv + FIRST_ARGUMENT;
  const cl_uint count = (cl_uint)(argc - FIRST_ARGUMENT);
  cl_mem memory[MAX_ARGUMENTS];
  char *bytes[MAX_ARGUMENTS];
  size_t sizes[MAX_ARGUMENTS], regions[MAX_ARGUMENTS][3];
  for (cl_uint i = 0; i < count; i++) {
    if (args[i][0] == 'l') {
      check(clSetKernelArg(kernel, i, strtoul(args[i] + 1, NULL, 10), NULL), args[i]);
      continue;
    }
    bytes[i] = read_file(path_in(args[i]), &sizes[i]);
    if (args[i][0] == 's') {
      check(clSetKernelArg(kernel, i, sizes[i], bytes[i]), args[i]);
      continue;
    }
    memory[i] = args[i][0] == 'i' ? create_image(context, args[i], bytes[i], regions[i])
                                  : clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizes[i], bytes[i], &status);
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel, i, sizeof memory[i], &memory[i]), args[i]);
  }

  size_t global[3], local[3];
  for (int i = 0; i < 3; i++) {
    local[i] = strtoul(argv[6 + i], NULL, 10);
    global[i] = local[i] * strtoul(argv[3 + i], NULL, 10);
  }
  check(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, local, 0, NULL, NULL), "launch");

  for (cl_uint i = 0; i < count; i++) {
    if (args[i][0] == 'm') {
      check(clEnqueueReadBuffer(queue, memory[i], CL_TRUE, 0, sizes[i], bytes[i], 0, NULL, NULL),
            "clEnqueueReadBuffer");
    } else if (args[i][0] == 'i') {
      check(clEnqueueReadImage(queue, memory[i], CL_TRUE, (size_t[3]){0}, regions[i], 0, 0, bytes[i], 0, NULL, NULL),
            "clEnqueueReadImage");
    } else {
      continue;
    }
    FILE *file = fopen(path_in(args[i]), "wb");
    check(file == NULL || fwrite(bytes[i], 1, sizes[i], file) != sizes[i] || fclose(file), args[i]);
  }
  return 0;
}
