// Makes the run-time choices: from flags, from the tuning file, or by timing them all.

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../internal.h"
#include "pipeline.h"

enum { FORMAT_VERSION = 1 };

// In the order of offload_variant.
static const char *const variant_names[] = {"local", "nolocal"};

// The file has a line for each, in this order: the key, a space and the value.
enum { VERSION, PIPELINE, DEVICE, GPU_RATIO, VARIANT, KEY_COUNT };
static const char *const keys[KEY_COUNT] = {"offload-tuning", "pipeline", "device", "gpu_ratio", "variant"};

int parse_gpu_ratio(const char *text) {
  return text[0] >= '0' && text[0] <= '0' + OFFLOAD_ALL_ON_GPU && !text[1] ? text[0] - '0' : NOT_CHOSEN;
}

int parse_variant(const char *text) {
  if (strcmp(text, variant_names[OFFLOAD_VARIANT_LOCAL]) == 0) return OFFLOAD_VARIANT_LOCAL;
  return strcmp(text, variant_names[OFFLOAD_VARIANT_NOLOCAL]) == 0 ? OFFLOAD_VARIANT_NOLOCAL : NOT_CHOSEN;
}

static void apply(choices chosen) {
  if (chosen.gpu_ratio != NOT_CHOSEN) quit_on_failure(offload_set_gpu_ratio(the_context(), chosen.gpu_ratio));
  if (chosen.variant != NOT_CHOSEN) quit_on_failure(offload_set_variant(the_context(), (offload_variant)chosen.variant));
}

static void print_choices(FILE *stream) {
  const offload_context *context = the_context();
  if (pipeline_is_hybrid) fprintf(stream, " --gpu_ratio=%d", context->gpu_ratio);
  if (pipeline_has_variants) fprintf(stream, " --variant=%s", variant_names[context->variant]);
}

// Ends the text before its trailing white space, and gives it without its leading white space.
static char *trim(char *text) {
  size_t length = strlen(text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) text[--length] = '\0';
  return text + strspn(text, " \t");
}

static const char *device_name(void) {
  quit_on_failure(offload_device_open(the_context()));
  return trim(adopt(offload_format("%s", offload_device_name(the_context()))));
}

static const char *tuning_path(const options *given) {
  return given->tuning_file ? given->tuning_file : adopt(offload_beside_program("tuning.txt"));
}

static void split_lines(const char *path, char *text, const char *values[KEY_COUNT]) {
  for (int key = 0; key < KEY_COUNT; key++) {
    char *line = strtok(key == 0 ? text : NULL, "\r\n");
    const char *rest = line ? after(offload_skip_byte_order_mark(line), keys[key]) : NULL;
    if (!rest) quit(EXIT_REFUSED, "%s is damaged: it lacks the line \"%s\". Run make tune again.", path, keys[key]);
    values[key] = trim(line + (rest - line));
    if (key == VERSION && atoi(values[key]) != FORMAT_VERSION) {
      quit(EXIT_REFUSED, "%s has version %s, but this program reads version %d. Run make tune again.", path,
           values[key], FORMAT_VERSION);
    }
  }
}

static void apply_file(const options *given) {
  const char *path = tuning_path(given), *values[KEY_COUNT];
  size_t size;
  char *text = offload_read_file(path, &size);
  if (!text && errno == ENOENT && !given->tuning_file) return;
  if (!text) quit(EXIT_REFUSED, "Cannot read %s: %s.", path, strerror(errno));
  split_lines(path, adopt(text), values);

  const choices saved = {parse_gpu_ratio(values[GPU_RATIO]), parse_variant(values[VARIANT])};
  if (saved.gpu_ratio == NOT_CHOSEN || saved.variant == NOT_CHOSEN) {
    quit(EXIT_REFUSED, "%s is damaged: gpu_ratio must be from 0 to 8, and variant local or nolocal.", path);
  }
  if (strcmp(values[PIPELINE], pipeline_name) == 0 && strcmp(values[DEVICE], device_name()) == 0) {
    apply(saved);
  } else {
    fprintf(stderr, "note: %s is ignored, as it was made for %s on %s.\n", path, values[PIPELINE], values[DEVICE]);
  }
}

void make_choices(const options *given) {
  if (given->flags.gpu_ratio != NOT_CHOSEN && !pipeline_is_hybrid) {
    fprintf(stderr, "note: --gpu_ratio has no effect, as no stage of %s was cut by --hybrid.\n", pipeline_name);
  }
  if (given->flags.variant != NOT_CHOSEN && !pipeline_has_variants) {
    fprintf(stderr, "note: --variant has no effect, as --local-variants gave %s no second kernel.\n", pipeline_name);
  }
  if (!pipeline_is_hybrid && !pipeline_has_variants) return;
  if (!given->tunes) apply_file(given);
  apply(given->flags);
  if (given->tunes) return;
  fputs("Choices:", stderr);
  print_choices(stderr);
  fputs("\n", stderr);
}

static void save(const char *path, choices best) {
  const char *device = device_name();
  FILE *file = open_file(path, "w", "the tuning");
  fprintf(file, "%s %d\n%s %s\n%s %s\n%s %d\n%s %s\n", keys[VERSION], FORMAT_VERSION, keys[PIPELINE], pipeline_name,
          keys[DEVICE], device, keys[GPU_RATIO], best.gpu_ratio, keys[VARIANT], variant_names[best.variant]);
  close_written_file(file, path);
}

// Ratios differ in what they copy, so they are timed from host memory to host memory.
static choices find_fastest(double min_time) {
  choices best = {OFFLOAD_ALL_ON_GPU, OFFLOAD_VARIANT_LOCAL};
  double best_time = INFINITY;
  for (int ratio = pipeline_is_hybrid ? 0 : OFFLOAD_ALL_ON_GPU; ratio <= OFFLOAD_ALL_ON_GPU; ratio++) {
    const int last_variant = pipeline_has_variants ? OFFLOAD_VARIANT_NOLOCAL : OFFLOAD_VARIANT_LOCAL;
    for (int variant = OFFLOAD_VARIANT_LOCAL; variant <= last_variant; variant++) {
      const choices tried = {ratio, variant};
      apply(tried);
      const double time = time_calls(min_time, pipeline_is_hybrid).best;
      printf("%10.3f ms ", 1e3 * time);
      print_choices(stdout);
      printf("\n");
      if (time < best_time) {
        best = tried;
        best_time = time;
      }
    }
  }
  return best;
}

void tune(const options *given) {
  if (!pipeline_is_hybrid && !pipeline_has_variants) {
    quit(EXIT_REFUSED, "%s has no run-time choice to tune. --hybrid and --local-variants add them.", pipeline_name);
  }
  const choices best = find_fastest(given->benchmark_min_time);
  const char *path = tuning_path(given);
  apply(best);
  save(path, best);
  printf("Saved in %s:", path);
  print_choices(stdout);
  printf("\n");
}
