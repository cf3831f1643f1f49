// box_blur: the host program, which launches the kernels in kernels.cl.

#include "box_blur.h"
#include "runtime/host_opencl.h"

static const offload_program program =
    {.pipeline = "box_blur", .host_file = __FILE__,
     .embedded = OFFLOAD_EMBEDDED_KERNELS};

static offload_status run(offload_context *context,
    offload_buffer *input_buffer, offload_buffer *output_buffer) {
  const int input_min_x = input_buffer->dim[0].min,
      input_min_y = input_buffer->dim[1].min;
  const int input_width = input_buffer->dim[0].extent,
      input_height = input_buffer->dim[1].extent;
  const int input_stride_x = input_buffer->dim[0].stride,
      input_stride_y = input_buffer->dim[1].stride;
  const int output_min_x = output_buffer->dim[0].min,
      output_min_y = output_buffer->dim[1].min;
  const int output_width = output_buffer->dim[0].extent,
      output_height = output_buffer->dim[1].extent;
  const int output_stride_x = output_buffer->dim[0].stride,
      output_stride_y = output_buffer->dim[1].stride;

  const int input_max_x = input_min_x + input_width - 1;
  const int input_max_y = input_min_y + input_height - 1;
  if (output_width <= 0 || output_height <= 0) {
    return OFFLOAD_OK;
  }
  if (input_stride_x != 1) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER,
        "The stride of input in dimension 0 is %d, but must be 1.",
        input_stride_x);
  }
  if (output_stride_x != 1) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER,
        "The stride of output in dimension 0 is %d, but must be 1.",
        output_stride_x);
  }
  if (output_width < 32) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER,
        "output has an extent of %d in x, but its tiles need at least 32. "
        "TailStrategy::GuardWithIf allows any size.", output_width);
  }
  if (output_height < 8) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER,
        "output has an extent of %d in y, but its tiles need at least 8. "
        "TailStrategy::GuardWithIf allows any size.", output_height);
  }
  if (input_width <= 0 || input_height <= 0) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "input is empty.");
  }

  // output reads input on the device.
  TRY(offload_upload(context, input_buffer));
  // output is about to be written on the device, so nothing is copied there.
  TRY(offload_reserve_on_device(context, output_buffer));
  // output: each work-group computes a 32x8 tile, with 32x10 work-items and
  // 1280 B of local memory.
  {
    const size_t group_size[] = {32, 10, 1};
    const size_t global_size[] = {(size_t)((output_width + 31) / 32) * 32,
        (size_t)((output_height + 7) / 8) * 10, 1};
    cl_kernel kernel;
    TRY(offload_cl_get_kernel(context, &program, "compute_output", group_size,
        &kernel));
    const int input_offset =
        (int)input_buffer->device_offset - input_min_y * input_stride_y -
        input_min_x;
    const int output_offset =
        (int)output_buffer->device_offset - output_min_y * output_stride_y -
        output_min_x;
    TRY_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &input_buffer->device));
    TRY_CL(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){input_offset}));
    TRY_CL(clSetKernelArg(kernel, 2, sizeof(cl_int),
        &(cl_int){input_stride_y}));
    TRY_CL(clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){input_min_x}));
    TRY_CL(clSetKernelArg(kernel, 4, sizeof(cl_int), &(cl_int){input_min_y}));
    TRY_CL(clSetKernelArg(kernel, 5, sizeof(cl_int), &(cl_int){input_max_x}));
    TRY_CL(clSetKernelArg(kernel, 6, sizeof(cl_int), &(cl_int){input_max_y}));
    TRY_CL(clSetKernelArg(kernel, 7, sizeof(cl_mem), &output_buffer->device));
    TRY_CL(clSetKernelArg(kernel, 8, sizeof(cl_int), &(cl_int){output_offset}));
    TRY_CL(clSetKernelArg(kernel, 9, sizeof(cl_int),
        &(cl_int){output_stride_y}));
    TRY_CL(clSetKernelArg(kernel, 10, sizeof(cl_int), &(cl_int){output_min_x}));
    TRY_CL(clSetKernelArg(kernel, 11, sizeof(cl_int), &(cl_int){output_min_y}));
    TRY_CL(clSetKernelArg(kernel, 12, sizeof(cl_int), &(cl_int){output_width}));
    TRY_CL(clSetKernelArg(kernel, 13, sizeof(cl_int),
        &(cl_int){output_height}));
    TRY_CL(clEnqueueNDRangeKernel(offload_cl_queue(context), kernel, 3, NULL,
        global_size, group_size, 0, NULL, offload_cl_launch_event(context)));
  }
  // output is copied back at once, or lazily if the caller keeps it on the
  // device.
  // Only the device has the current output now.
  output_buffer->current = OFFLOAD_ON_DEVICE;

  // output comes back, unless the caller keeps it on the device.
  if (!output_buffer->keep_on_device) {
    TRY(offload_copy_to_host(context, output_buffer));
  }
  return OFFLOAD_OK;
}

offload_status box_blur(offload_context *context, offload_buffer *input,
    offload_buffer *output) {
  const offload_argument buffers[] = {
      {"input", input, OFFLOAD_UINT16, 2, OFFLOAD_IS_INPUT, 0},
      {"output", output, OFFLOAD_UINT16, 2, OFFLOAD_IS_OUTPUT, 0},
  };
  TRY(offload_begin(context, buffers, 2));
  return offload_end(context, buffers, 2, run(context, input, output));
}

offload_status box_blur_simple(offload_context *context,
    const uint16_t *input, int input_width, int input_height,
    uint16_t *output, int output_width, int output_height) {
  offload_buffer input_buffer =
      offload_dense_buffer(input, OFFLOAD_UINT16, 2,
          (int32_t[]){input_width, input_height});
  offload_buffer output_buffer =
      offload_dense_buffer(output, OFFLOAD_UINT16, 2,
          (int32_t[]){output_width, output_height});
  return box_blur(context, &input_buffer, &output_buffer);
}

offload_status box_blur_prepare(offload_context *context) {
  return offload_build_program(context, &program);
}
