// Calls a pipeline whose input, output and one stage are images, and one whose are plain buffers.
// Takes the number of calls over which no image may leak.

#include "expect.h"
#include "slope/slope.h"
#include "textured/runtime/offload_opencl.h"
#include "textured/textured.h"

enum { WIDTH = 6, HEIGHT = 5, GAIN = 3 };

static offload_context *context;
static int images_made;
static int32_t source[HEIGHT][WIDTH + 1], result[HEIGHT][WIDTH];

cl_mem __real_clCreateImage(cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *, cl_int *);
cl_mem __wrap_clCreateImage(cl_context cl, cl_mem_flags flags, const cl_image_format *format,
                            const cl_image_desc *shape, void *host, cl_int *error) {
  images_made++;
  return __real_clCreateImage(cl, flags, format, shape, host, error);
}

static offload_buffer describe(void *host, int width) {
  return offload_dense_buffer(host, OFFLOAD_INT32, 2, (int32_t[]){width, HEIGHT});
}

static int32_t *element(const offload_buffer *buffer, int x, int y) {
  const offload_dim *dim = buffer->dim;
  return (int32_t *)buffer->host + (x - dim[0].min) * dim[0].stride + (y - dim[1].min) * dim[1].stride;
}

static void expect_slope(const offload_buffer *input, const offload_buffer *output) {
  for (int y = output->dim[1].min; y < output->dim[1].min + output->dim[1].extent; y++) {
    for (int x = output->dim[0].min; x < output->dim[0].min + output->dim[0].extent; x++) {
      EXPECT(*element(output, x, y) == GAIN * (*element(input, x + 1, y) - *element(input, x, y)) + x * 100 + y);
    }
  }
  memset(result, 0, sizeof result);
}

static cl_mem own_image(cl_channel_order order, cl_channel_type type, size_t width, void *pixels) {
  cl_command_queue queue;
  cl_context cl;
  EXPECT_OK(offload_cl_get_queue(context, &queue));
  EXPECT(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof cl, &cl, NULL) == CL_SUCCESS);
  const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = HEIGHT};
  cl_mem image = clCreateImage(cl, pixels ? CL_MEM_COPY_HOST_PTR : 0, &(cl_image_format){order, type}, &shape, pixels, NULL);
  EXPECT(image);
  return image;
}

static void test_pooling(int calls) {
  offload_buffer input = describe(source, WIDTH + 1), output = describe(result, WIDTH);
  for (int call = 0; call < calls; call++) {
    EXPECT_OK(textured(context, &input, GAIN, &output));
    expect_slope(&input, &output);
  }
  EXPECT(images_made == 3 && !input.device && !input.image);
  EXPECT_OK(slope(context, &input, GAIN, &output));
  expect_slope(&input, &output);
}

static void test_layouts(void) {
  offload_buffer input = describe(source, WIDTH + 1), whole = describe(result, WIDTH), output;
  EXPECT_OK(offload_crop(context, &whole, 0, 2, 3, &output));
  EXPECT_OK(textured(context, &input, GAIN, &output));
  EXPECT(result[1][1] == 0 && result[1][5] == 0);
  expect_slope(&input, &output);

  input.host = source[HEIGHT - 1];
  input.dim[1].stride *= -1;
  whole.dim[0].stride = HEIGHT;
  whole.dim[1].stride = 1;
  EXPECT_OK(textured(context, &input, GAIN, &whole));
  expect_slope(&input, &whole);
}

static void test_wrapping(void) {
  offload_buffer input = describe(NULL, WIDTH + 1), output = describe(result, WIDTH), view;
  cl_mem from = own_image(CL_R, CL_SIGNED_INT32, WIDTH + 1, source), to = own_image(CL_R, CL_SIGNED_INT32, 9, NULL);
  EXPECT_OK(offload_cl_wrap_image(context, &input, from));
  EXPECT_OK(offload_cl_wrap_image(context, &output, to));
  EXPECT_OK(textured(context, &input, GAIN, &output));
  EXPECT(output.device == to && result[1][1] == 0);
  EXPECT_OK(offload_copy_to_host(context, &output));
  const offload_buffer on_host = describe(source, WIDTH + 1);
  expect_slope(&on_host, &output);

  EXPECT_FAILURE(slope(context, &input, GAIN, &output), OFFLOAD_BAD_BUFFER, "input must not be an image");
  EXPECT_FAILURE(offload_crop(context, &input, 0, 1, 2, &view), OFFLOAD_BAD_BUFFER, "no views");
  EXPECT_FAILURE(offload_slice(context, &input, 1, 0, &view), OFFLOAD_BAD_BUFFER, "no views");
  input.dim[0].extent++;
  EXPECT_FAILURE(textured(context, &input, GAIN, &output), OFFLOAD_BAD_BUFFER, "but its image has 7");
  EXPECT(offload_cl_detach(&input) == from && !input.image);
  offload_cl_wrap(&input, from, 0);
  EXPECT_FAILURE(slope(context, &input, GAIN, &output), OFFLOAD_BAD_BUFFER, "input wraps an image");
  offload_release(&output);
  EXPECT(clReleaseMemObject(from) == CL_SUCCESS && clReleaseMemObject(to) == CL_SUCCESS);
}

static void test_misfits(void) {
  offload_buffer input = describe(source, WIDTH + 1), output = describe(result, WIDTH);
  cl_mem misfits[] = {own_image(CL_RGBA, CL_SIGNED_INT32, 7, NULL), own_image(CL_R, CL_FLOAT, 7, NULL)};
  for (int i = 0; i < 2; i++) {
    EXPECT_FAILURE(offload_cl_wrap_image(context, &input, misfits[i]), OFFLOAD_BAD_BUFFER, "CL_R");
    EXPECT(!input.device && clReleaseMemObject(misfits[i]) == CL_SUCCESS);
  }
  offload_buffer plain = input;
  EXPECT_OK(offload_copy_to_device(context, &plain));
  EXPECT_FAILURE(offload_cl_wrap_image(context, &input, plain.device), OFFLOAD_BAD_BUFFER, "not a 2D image");
  offload_cl_wrap(&input, plain.device, 0);
  EXPECT_FAILURE(textured(context, &input, GAIN, &output), OFFLOAD_BAD_BUFFER, "input must be an image");
  offload_release(&plain);

  input = describe(source, 1 << 20);
  input.dim[0].stride = input.dim[1].stride = 0;
  EXPECT_FAILURE(textured(context, &input, GAIN, &output), OFFLOAD_DEVICE_FAILED, "allows an image at most");
}

// What one pipeline leaves on the device suits the next, whichever kind of memory each takes.
static void test_changing_kind(void) {
  offload_buffer input = describe(source, WIDTH + 1), output = describe(result, WIDTH);
  output.keep_on_device = true;
  EXPECT_OK(offload_copy_to_device(context, &input));
  for (int call = 0; call < 3; call++) {
    EXPECT_OK((call == 1 ? slope : textured)(context, &input, GAIN, &output));
    EXPECT(output.device && (output.image == NULL) == (call == 1));
    EXPECT_OK(offload_copy_to_host(context, &output));
    expect_slope(&input, &output);
  }
  output.dim[1].extent++;
  EXPECT_FAILURE(textured(context, &input, GAIN, &output), OFFLOAD_BAD_BUFFER, "but its image has 5");
  offload_release(&input);
  offload_release(&output);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  for (int i = 0; i < HEIGHT * (WIDTH + 1); i++) source[i / (WIDTH + 1)][i % (WIDTH + 1)] = i * i % 23 - 9;
  context = offload_create_context();
  test_pooling(atoi(argv[1]));
  test_layouts();
  test_wrapping();
  test_misfits();
  test_changing_kind();
  offload_destroy_context(context);
  puts("passed");
  return 0;
}
