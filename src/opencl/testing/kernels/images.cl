// Kernels that read and write images.

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

const sampler_t EDGE = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__constant sampler_t BORDER = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

#define PIXEL(image, x, y) read_imageui((image), EDGE, (int2)((x), (y))).x

// launch 8x8 of 16x8
kernel void edges(read_only image2d_t from_u8, write_only image2d_t to_i16) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int slope = PIXEL(from_u8, x + 2, y) - PIXEL(from_u8, x, y - 3);
  write_imagei(to_i16, (int2)(x, y), (int4)(slope * 200));
}

int4 shifted(image3d_t volume, sampler_t sampler, int4 at) {
  return read_imagei(volume, sampler, at + (int4)(1, -1, 2, 0));
}

// launch 4x4x4 of 8x4x4
kernel void volume(image3d_t from_i8, __write_only image3d_t to_u8) {
  const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  const int sum = shifted(from_i8, BORDER, at).x + shifted(from_i8, EDGE, at).x;
  write_imageui(to_u8, at, abs(sum + read_imagei(from_i8, at).x));
}

// launch 4 of 32
kernel void line(read_only image1d_t from_u32, image1d_t from_u16, write_only image1d_t to_u32) {
  const int i = get_global_id(0), last = get_image_width(from_u32) - 1;
  const uint4 pixel = read_imageui(from_u32, last - i) ^ read_imageui(from_u16, EDGE, i - 4.5f);
  write_imageui(to_u32, i, pixel + 1);
}

// launch 1 of 1
kernel void measures(image2d_t flat_i32, write_only image3d_t deep_f32, global int *out) {
  vstore2(get_image_dim(flat_i32), 0, out);
  vstore4(get_image_dim(deep_f32), 1, out);
  out[2] = get_image_height(deep_f32) * 100 + get_image_depth(deep_f32);
  out[3] = get_image_channel_data_type(flat_i32) == CLK_SIGNED_INT32;
  out[8] = get_image_channel_order(deep_f32) == CLK_R;
  vstore3(read_imagei(flat_i32, (int2)(3, 4)).xyz, 3, out);
}

// The positions are multiples of a quarter pixel, so every sum is exact.
// launch 8x8 of 8x8
kernel void resample(read_only image2d_t from_f32, global float *out) {
  const sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  const sampler_t fading = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
  const sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
  const sampler_t mirrored =
      CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
  const int2 id = (int2)(get_global_id(0), get_global_id(1));
  const float2 at = convert_float2(id) * (float2)(2.25f, 1.25f) - 6;
  const float2 unit = 3 * at / convert_float2(get_image_dim(from_f32));
  global float *mine = out + 2 * (id.y * 64 + id.x);
  mine[0] = read_imagef(from_f32, smooth, at).x + 4 * read_imagef(from_f32, fading, at).x;
  mine[1] = read_imagef(from_f32, tiled, unit).x + 4 * read_imagef(from_f32, mirrored, unit).x;
}
