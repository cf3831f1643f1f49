// The layout hints that Halide's applications attach for its trace visualiser. We have no such
// tool, so a tag only names its kind.
#pragma once

namespace Halide::Trace {

struct Point {
  int x = 0, y = 0;
};

struct Label {
  std::string text;
  Point pos;
  int fade_in_frames = 0;
  float h_scale = 1;
};

struct FuncConfig {
  float zoom = -1;
  int load_cost = -1, store_cost = -1;
  Point pos;
  std::vector<Point> strides;
  int color_dim = -2;
  double min = 0, max = 1;
  std::vector<Label> labels;
  int blank_on_end_realization = -1;
  uint32_t uninitialized_memory_color = 0;

  std::string to_trace_tag() const { return "htv_func_config"; }
};

struct GlobalConfig {
  Point frame_size;
  int decay_factor_during_compute = 1, decay_factor_after_compute = 2;
  int hold_frames = 250, timestep = 10000;
  bool auto_layout = false;
  Point auto_layout_grid, auto_layout_pad;
  uint32_t default_uninitialized_memory_color = 0;

  std::string to_trace_tag() const { return "htv_global_config"; }
};

}  // namespace Halide::Trace
