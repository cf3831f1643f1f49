// Reads the command line of ./pipeline, which follows that of Halide's RunGen.

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "pipeline.h"

static const char flags_help[] =
    "  --output_extents=[W,H]        the size of all outputs; NAME:[W,H] for one, [] for a scalar\n"
    "  --mins=NAME:[X,Y]             a buffer's first coordinates, if they are not 0\n"
    "  --expect=NAME:PATH            judge an output by PATH.npy, PATH.low.npy and PATH.high.npy\n"
    "  --benchmarks=all              time whole calls, with the data kept on the device\n"
    "  --benchmark_min_time=SECONDS  how long to go on timing (0.1)\n"
    "  --benchmark_on_cue            print Ready, and wait for a line of input before timing\n"
    "  --profile                     print when builds, copies, kernels and parallel loops run\n"
    "  --gpu_ratio=K                 the GPU takes K eighths of each stage that --hybrid cut\n"
    "  --variant=local|nolocal       which of the kernels from --local-variants run\n"
    "  --tune                        time all ratios and variants, and save the fastest in the tuning file\n"
    "  --tuning=FILE                 the tuning file (tuning.txt beside this program)\n"
    "  --threads=N                   threads for parallel loops (HL_NUM_THREADS)\n";

static void print_help(const char *program) {
  printf("Runs %s.\n\nusage: %s NAME=VALUE... [FLAG...]\n\n", pipeline_name, program);
  for (int i = 0; i < pipeline_argument_count; i++) {
    const argument *each = &pipeline_arguments[i];
    const char *type = offload_type_name(each->type);
    if (each->kind == SCALAR_INPUT) {
      printf("  %s=VALUE\n      a %s%s\n", each->name, type, each->has_value ? ", which has a default" : "");
    } else if (each->kind == BUFFER_INPUT) {
      printf("  %s=FILE or random:SEED:[W,H]\n      a %d-D input of %s\n", each->name, each->dimensions, type);
    } else {
      printf("  %s=FILE\n      where to save a %d-D output of %s, if at all\n", each->name, each->dimensions, type);
    }
  }
  printf("\nA FILE is an .npy array, or a .pgm, .ppm or .png image.\n\n%s%s", flags_help, device_flags_help);
}

// If `text` starts with a name of the argument and then the separator, gives the rest.
static const char *after_name(const char *text, const argument *each, char separator) {
  const char *rest = after(text, each->name);
  if (!rest || *rest != separator) rest = after(text, each->identifier);
  return rest && *rest == separator ? rest + 1 : NULL;
}

// A name may itself hold the separator, so the longest one that fits wins.
static argument *find_argument(const char *text, char separator, const char **rest) {
  argument *found = NULL;
  for (int i = 0; i < pipeline_argument_count; i++) {
    const char *value = after_name(text, &pipeline_arguments[i], separator);
    if (value && (!found || value > *rest)) {
      found = &pipeline_arguments[i];
      *rest = value;
    }
  }
  if (!found) quit(EXIT_USAGE, "%s names no argument of %s.", text, pipeline_name);
  return found;
}

void parse_list(const char *text, const argument *buffer, int32_t *numbers) {
  const char *rest = after(text, "[");
  for (int d = 0; rest && d < buffer->dimensions; d++) {
    char *end;
    const long long number = strtoll(rest, &end, 10);
    numbers[d] = (int32_t)number;
    const bool is_number = end != rest && number == numbers[d];
    rest = is_number ? after(end, d + 1 < buffer->dimensions ? "," : "") : NULL;
  }
  if (!rest || strcmp(rest, "]") != 0) {
    quit(EXIT_USAGE, "%s has %d dimensions, so it needs as many 32-bit numbers in brackets, not %s.", buffer->name,
         buffer->dimensions, text);
  }
}

// Says whether all of the text is a value that the type can hold.
static bool parse_scalar(const char *text, offload_type type, scalar *value) {
  const int spare_bits = 64 - 8 * (int)offload_type_size(type);
  char *end;
  errno = 0;
  switch (type) {
    case OFFLOAD_BOOL:
      value->as_bool = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
      return value->as_bool || strcmp(text, "false") == 0 || strcmp(text, "0") == 0;
    case OFFLOAD_FLOAT32:
    case OFFLOAD_FLOAT64:
      value->as_float = type == OFFLOAD_FLOAT32 ? strtof(text, &end) : strtod(text, &end);
      return end != text && !*end && !(errno == ERANGE && isinf(value->as_float));
    case OFFLOAD_INT8:
    case OFFLOAD_INT16:
    case OFFLOAD_INT32:
    case OFFLOAD_INT64:
      value->as_signed = strtoll(text, &end, 10);
      return end != text && !*end && !errno && value->as_signed <= INT64_MAX >> spare_bits &&
             value->as_signed >= -(INT64_MAX >> spare_bits) - 1;
    default:
      value->as_unsigned = strtoull(text, &end, 10);
      return end != text && !*end && !errno && !strchr(text, '-') && value->as_unsigned <= UINT64_MAX >> spare_bits;
  }
}

static void parse_assignment(const char *word) {
  const char *value = NULL;
  argument *named = find_argument(word, '=', &value);
  if (named->kind != SCALAR_INPUT) {
    named->file = value;
  } else if (parse_scalar(value, named->type, &named->value)) {
    named->has_value = true;
  } else {
    quit(EXIT_USAGE, "%s has type %s, and cannot be \"%s\".", named->name, offload_type_name(named->type), value);
  }
}

// The name of a Tuple output stands for all its elements, and no name for all outputs.
static const char *extents_for(const char *text, const argument *output) {
  if (text[0] == '[' && !strchr(text, ':')) return text;
  const char *dot = strrchr(output->name, '.');
  const size_t length = dot ? (size_t)(dot - output->name) : 0;
  if (dot && strncmp(text, output->name, length) == 0 && text[length] == ':') return text + length + 1;
  return after_name(text, output, ':');
}

static void parse_output_extents(const char *text) {
  bool is_used = false;
  for (int i = 0; i < pipeline_argument_count; i++) {
    argument *output = &pipeline_arguments[i];
    const char *list = output->kind == BUFFER_OUTPUT ? extents_for(text, output) : NULL;
    if (list) {
      parse_list(list, output, output->extents);
      output->has_extents = is_used = true;
    }
  }
  if (!is_used) quit(EXIT_USAGE, "--output_extents=%s names no output of %s.", text, pipeline_name);
}

// Says whether the word was a flag that concerns the run-time choices.
static bool parse_choice_flag(const char *word, options *chosen) {
  const char *value;
  if ((value = after(word, "--gpu_ratio="))) {
    chosen->flags.gpu_ratio = parse_gpu_ratio(value);
    if (chosen->flags.gpu_ratio == NOT_CHOSEN) quit(EXIT_USAGE, "%s needs a whole number from 0 to 8.", word);
  } else if ((value = after(word, "--variant="))) {
    chosen->flags.variant = parse_variant(value);
    if (chosen->flags.variant == NOT_CHOSEN) quit(EXIT_USAGE, "%s needs local or nolocal.", word);
  } else if ((value = after(word, "--tuning="))) {
    chosen->tuning_file = value;
  } else if (strcmp(word, "--tune") == 0) {
    chosen->tunes = true;
  } else {
    return false;
  }
  return true;
}

static void parse_flag(const char *word, options *chosen) {
  const char *value, *rest = NULL;
  if ((value = after(word, "--output_extents="))) {
    parse_output_extents(value);
  } else if ((value = after(word, "--mins="))) {
    argument *named = find_argument(value, ':', &rest);
    parse_list(rest, named, named->mins);
    named->has_mins = true;
  } else if ((value = after(word, "--expect="))) {
    argument *named = find_argument(value, ':', &rest);
    if (named->kind != BUFFER_OUTPUT) quit(EXIT_USAGE, "%s is not an output.", named->name);
    named->expected = rest;
  } else if (strcmp(word, "--benchmarks=all") == 0) {
    chosen->benchmarks = true;
  } else if (strcmp(word, "--benchmark_on_cue") == 0) {
    chosen->awaits_cue = true;
  } else if ((value = after(word, "--benchmark_min_time="))) {
    scalar seconds;
    if (!parse_scalar(value, OFFLOAD_FLOAT64, &seconds) || !isfinite(seconds.as_float) || seconds.as_float < 0) {
      quit(EXIT_USAGE, "%s needs a number of seconds.", word);
    }
    chosen->benchmark_min_time = seconds.as_float;
  } else if (strcmp(word, "--profile") == 0) {
    chosen->profiles = true;
    quit_on_failure(offload_start_profile(the_context()));
  } else if ((value = after(word, "--threads="))) {
    quit_on_failure(offload_set_threads(the_context(), parse_count(value, word)));
  } else if (!parse_choice_flag(word, chosen) && !parse_device_flag(word)) {
    quit(EXIT_USAGE, "There is no flag %s.", word);
  }
}

options parse_command_line(int count, char **words) {
  options chosen = {.benchmark_min_time = 0.1, .flags = {NOT_CHOSEN, NOT_CHOSEN}};
  for (int i = 1; i < count; i++) {
    if (strcmp(words[i], "--help") == 0) {
      print_help(words[0]);
      finish(0);
    } else if (after(words[i], "--")) {
      parse_flag(words[i], &chosen);
    } else {
      parse_assignment(words[i]);
    }
  }
  for (int i = 0; i < pipeline_argument_count; i++) {
    const argument *each = &pipeline_arguments[i];
    if (each->kind == SCALAR_INPUT ? !each->has_value : each->kind == BUFFER_INPUT && !each->file) {
      quit(EXIT_USAGE, "The input %s is missing.", each->name);
    }
  }
  return chosen;
}
