// box_blur: the kernels that host.c launches. An edit needs no rebuild.

// output: each work-group computes a 32x8 tile, with 32x10 work-items and
// 1280 B of local memory.
__kernel __attribute__((reqd_work_group_size(32, 10, 1)))
void compute_output(
    __global const ushort *restrict input, int input_offset, int input_stride_y,
    int input_min_x, int input_min_y, int input_max_x, int input_max_y,
    __global ushort *restrict output, int output_offset, int output_stride_y,
    int output_min_x, int output_min_y, int output_width, int output_height) {
  __local uint rows[10][32];
  const int group_x = get_group_id(0), group_y = get_group_id(1);
  const int xi = convert_int(get_local_id(0));
  const int yi = convert_int(get_local_id(1));
  // The last tile shifts inwards, to stay inside output.
  const int y_base = output_min_y + min(group_y * 8, output_height - 8);
  const int x_base = output_min_x + min(group_x * 32, output_width - 32);

  // Compute rows.
  const int y = y_base + yi;
  const int x = x_base + xi;
  const int input_row_minus_1 =
      input_offset + clamp(y - 1, input_min_y, input_max_y) * input_stride_y;
  rows[yi][xi] =
      (uint)input[input_row_minus_1 + clamp(x - 1, input_min_x, input_max_x)] +
      input[input_row_minus_1 + clamp(x, input_min_x, input_max_x)] +
      input[input_row_minus_1 + clamp(x + 1, input_min_x, input_max_x)];
  barrier(CLK_LOCAL_MEM_FENCE);  // output reads rows that other work-items wrote

  // Compute output.
  if (yi < 8) {
    output[output_offset + y * output_stride_y + x] =
        (ushort)((rows[yi][xi] + rows[yi + 1][xi] + rows[yi + 2][xi]) / 9);
  }
}
