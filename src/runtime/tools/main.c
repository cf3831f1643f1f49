// ./pipeline: loads the inputs, calls the pipeline, and saves, checks or times the outputs.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipeline.h"

// What fills an input: the contents of a file, or else random numbers.
typedef struct source {
  offload_buffer contents;
  uint32_t seed;
} source;

// Also learns the input's extents.
static source open_input(argument *input) {
  source result = {.seed = 0};
  const char *random = after(input->file, "random:");
  if (random) {
    char *end;
    const long long seed = strtoll(random, &end, 10);
    if (end == random || *end != ':' || seed < 0 || seed > UINT32_MAX) {
      quit(EXIT_USAGE, "%s=%s must have the form random:SEED:[W,H].", input->name, input->file);
    }
    result.seed = (uint32_t)seed;
    parse_list(end + 1, input, input->extents);
    for (int d = 0; d < input->dimensions; d++) {
      if (input->extents[d] < 0) quit(EXIT_USAGE, "%s=%s has a negative size.", input->name, input->file);
    }
  } else {
    result.contents = read_buffer(input->file, input);
    for (int d = 0; d < input->dimensions; d++) input->extents[d] = result.contents.dim[d].extent;
  }
  input->has_extents = true;
  return result;
}

// An output with no given size takes that of the first input like it, or else its estimate.
static void guess_extents(argument *output) {
  FOR_EACH_ARGUMENT(input) {
    if (input->kind == BUFFER_INPUT && input->dimensions == output->dimensions) {
      memcpy(output->extents, input->extents, sizeof output->extents);
      return;
    }
  }
  for (int d = 0; d < output->dimensions && !output->has_estimate; d++) output->extents[d] = -1;
}

static void make_dense(argument *each) {
  each->buffer = offload_dense_buffer(NULL, each->type, each->dimensions, each->extents);
}

// Sizes from the command line stand even where the source constrains them: the pipeline refuses them.
static void shape_buffers(void) {
  FOR_EACH_ARGUMENT(each) {
    if (each->kind == BUFFER_OUTPUT && !each->has_extents) guess_extents(each);
    make_dense(each);
  }
  pipeline_constrain_extents();
  FOR_EACH_ARGUMENT(each) {
    for (int d = 0; d < each->dimensions && !each->has_extents; d++) {
      each->extents[d] = each->buffer.dim[d].extent;
      if (each->extents[d] < 0) quit(EXIT_USAGE, "Give the size of %s with --output_extents.", each->name);
    }
    make_dense(each);
    for (int d = 0; d < each->dimensions; d++) each->buffer.dim[d].min = each->mins[d];
  }
  pipeline_lay_out();
  FOR_EACH_ARGUMENT(each) {
    for (int d = 0; d < each->dimensions && each->has_mins; d++) each->buffer.dim[d].min = each->mins[d];
  }
}

static void prepare_buffers(void) {
  source *sources = allocate((size_t)pipeline_argument_count * sizeof *sources);
  FOR_EACH_ARGUMENT(each) {
    if (each->kind == BUFFER_INPUT) sources[each - pipeline_arguments] = open_input(each);
  }
  shape_buffers();
  FOR_EACH_ARGUMENT(each) {
    const source *from = &sources[each - pipeline_arguments];
    if (each->kind != SCALAR_INPUT) allocate_host(&each->buffer, each->name, each->alignment);
    if (each->kind == BUFFER_INPUT && from->contents.host) copy_elements(&from->contents, &each->buffer);
    if (each->kind == BUFFER_INPUT && !from->contents.host) fill_random(&each->buffer, from->seed);
    each->buffer.keep_on_device = true;
  }
}

// The first call shows which outputs live on the device. They are then poisoned there too, for an
// element that no kernel writes must not pass by luck, and computed again.
static void run_on_poison(void) {
  bool is_needed = false;
  FOR_EACH_ARGUMENT(each) {
    if (each->expected && each->buffer.device) is_needed = true;
  }
  if (!is_needed) return;
  FOR_EACH_ARGUMENT(each) {
    if (each->kind != BUFFER_OUTPUT) continue;
    allocate_host(&each->buffer, each->name, each->alignment);
    offload_mark_host_written(&each->buffer);
    if (each->buffer.device) quit_on_failure(offload_copy_to_device(the_context(), &each->buffer));
  }
  quit_on_failure(call_and_wait());
  fetch_outputs();
}

static void benchmark(double min_time) {
  const timing result = time_calls(min_time, false);
  printf("Benchmark for %s produces best case of %.9f sec/iter (over %ld samples).\n", pipeline_name, result.best,
         result.samples);
}

// Lets several programs load their inputs at once, and still be timed one at a time.
static void await_cue(void) {
  puts("Ready.");
  fflush(stdout);
  if (getchar() == EOF) quit(EXIT_REFUSED, "The input ended before the cue to start timing.");
}

int main(int count, char **words) {
  const options chosen = parse_command_line(count, words);
  prepare_buffers();
  make_choices(&chosen);

  const offload_status status = call_and_wait();
  const char *device = offload_device_name(the_context());
  if (device || status == OFFLOAD_OK) fprintf(stderr, "Device: %s\n", device ? device : "the host's CPU");
  quit_on_failure(status);
  fetch_outputs();
  if (chosen.profiles) print_profiles();
  run_on_poison();

  FOR_EACH_ARGUMENT(each) {
    if (each->kind == BUFFER_OUTPUT && each->file) write_buffer(each->file, each);
  }
  if (!check_outputs()) finish(EXIT_REFUSED);
  if (chosen.tunes) tune(&chosen);
  if (chosen.awaits_cue) await_cue();
  if (chosen.benchmarks) benchmark(chosen.benchmark_min_time);
  finish(0);
}
