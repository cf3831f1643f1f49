// What the files of ./pipeline share. signature.c describes the pipeline; the rest fit any.

#ifndef PIPELINE_TOOL_H
#define PIPELINE_TOOL_H

#include "process.h"

typedef enum argument_kind { SCALAR_INPUT, BUFFER_INPUT, BUFFER_OUTPUT } argument_kind;

typedef union scalar {
  bool as_bool;
  int64_t as_signed;
  uint64_t as_unsigned;
  double as_float;
} scalar;

typedef struct argument {
  const char *name;        // As in the Halide source.
  const char *identifier;  // As in the header. The command line takes either.
  argument_kind kind;
  offload_type type;
  int dimensions;
  size_t alignment;
  bool has_value;  // Whether `value` holds a default, or what the command line gave.
  scalar value;
  bool has_estimate;  // Whether `extents` holds the source's estimates.
  int32_t extents[OFFLOAD_MAX_DIMENSIONS];

  // From the command line.
  const char *file;      // An input's file or random:SEED:[...], or where to save an output.
  const char *expected;  // What the names of an output's reference files start with.
  bool has_extents, has_mins;
  int32_t mins[OFFLOAD_MAX_DIMENSIONS];

  offload_buffer buffer;
} argument;

// ---- signature.c

extern const char pipeline_name[];
extern argument pipeline_arguments[];
extern const int pipeline_argument_count;
extern const bool pipeline_is_hybrid, pipeline_has_variants;

#define FOR_EACH_ARGUMENT(each) \
  for (argument *each = pipeline_arguments; each < pipeline_arguments + pipeline_argument_count; each++)

// These set the buffers' extents, and then their mins and strides, where the source constrains them.
void pipeline_constrain_extents(void);
void pipeline_lay_out(void);
offload_status pipeline_call(offload_context *context);

// ---- command_line.c

enum { NOT_CHOSEN = -1 };

typedef struct choices {
  int gpu_ratio, variant;
} choices;

typedef struct options {
  bool benchmarks, awaits_cue, profiles, tunes;
  double benchmark_min_time;
  choices flags;
  const char *tuning_file;  // NULL for the one beside the program.
} options;

// Fills in pipeline_arguments.
options parse_command_line(int count, char **words);

// Reads a list such as [640,480], which must have one number for each of the buffer's dimensions.
void parse_list(const char *text, const argument *buffer, int32_t *numbers);

// ---- array.c

size_t element_count(const offload_buffer *buffer);

// The address of an element, counted with x varying fastest.
void *element_at(const offload_buffer *buffer, size_t index);

// Gives host memory to a buffer that has its shape, with every byte set to a value that stands out.
void allocate_host(offload_buffer *buffer, const char *name, size_t alignment);
void copy_elements(const offload_buffer *from, const offload_buffer *to);
void fill_random(const offload_buffer *buffer, uint32_t seed);

// ---- image.c

// Reads a file of any format as a buffer with the argument's type and number of dimensions.
offload_buffer read_buffer(const char *path, const argument *use);
void write_buffer(const char *path, const argument *output);

// As PNG and Netpbm files have it: rows of interleaved samples, each of two big-endian bytes if `white` is over 255.
typedef struct picture {
  int width, height, channels, white;
  uint8_t *samples;
} picture;

size_t row_bytes(const picture *image);
void allocate_samples(picture *image, const char *path);

// ---- pnm.c and png.c. `name` is the argument's.

picture read_pnm(const char *path, const char *name);
picture read_png(const char *path, const char *name);
void write_pnm(const char *path, const char *name, const picture *image);
void write_png(const char *path, const char *name, const picture *image);

// ---- npy.c

// Reads a file that must have the argument's type and number of dimensions.
offload_buffer read_npy(const char *path, const argument *use);
void write_npy(const char *path, const argument *output);

// ---- timing.c

typedef struct timing {
  double best;  // In seconds.
  long samples;
} timing;

offload_status call_and_wait(void);
void fetch_outputs(void);

// Times calls from host memory to host memory, or else with the data kept on the device.
timing time_calls(double min_time, bool includes_copies);
void print_profiles(void);

// ---- tuning.c

// Both give NOT_CHOSEN for text that is no such choice.
int parse_gpu_ratio(const char *text);
int parse_variant(const char *text);

// A flag wins over the tuning file.
void make_choices(const options *given);

// Times every choice, and saves the fastest in the tuning file.
void tune(const options *given);

// ---- verdict.c

// Compares outputs with their reference files, prints the verdict, and says whether they pass.
bool check_outputs(void);

#endif
