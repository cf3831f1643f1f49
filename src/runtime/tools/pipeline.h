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

// These set the buffers' extents, and then their mins and strides, where the source constrains them.
void pipeline_constrain_extents(void);
void pipeline_lay_out(void);
offload_status pipeline_call(offload_context *context);

// ---- command_line.c

typedef struct options {
  bool benchmarks;
  double benchmark_min_time;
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

// ---- npy.c

// Reads a file that must have the argument's type and number of dimensions.
offload_buffer read_npy(const char *path, const argument *use);
void write_npy(const char *path, const offload_buffer *buffer);

// ---- verdict.c

// Compares outputs with their reference files, prints the verdict, and says whether they pass.
bool check_outputs(void);

#endif
