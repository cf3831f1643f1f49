// Judges outputs by the CPU reference's values and by the least and greatest that rounding allows.

#include <string.h>

#include "pipeline.h"

// From best to worst.
typedef enum verdict { EXACT, WITHIN_ROUNDING, INCONCLUSIVE, WRONG } verdict;

static const char *const verdict_words[] = {"exact", "within-rounding", "inconclusive", "wrong"};

// A 64-bit integer does not fit a double, so it is held in two halves. Other values have no `low`.
typedef struct number {
  double high, low;
} number;

static number number_at(const offload_buffer *buffer, size_t index) {
  const void *element = element_at(buffer, index);
  switch (buffer->type) {
    case OFFLOAD_INT8: return (number){*(const int8_t *)element, 0};
    case OFFLOAD_INT16: return (number){*(const int16_t *)element, 0};
    case OFFLOAD_UINT16: return (number){*(const uint16_t *)element, 0};
    case OFFLOAD_INT32: return (number){*(const int32_t *)element, 0};
    case OFFLOAD_UINT32: return (number){*(const uint32_t *)element, 0};
    case OFFLOAD_INT64: return (number){(double)(*(const int64_t *)element >> 32), (uint32_t)*(const int64_t *)element};
    case OFFLOAD_UINT64: return (number){(double)(*(const uint64_t *)element >> 32), (uint32_t)*(const uint64_t *)element};
    case OFFLOAD_FLOAT32: return (number){*(const float *)element, 0};
    case OFFLOAD_FLOAT64: return (number){*(const double *)element, 0};
    default: return (number){*(const uint8_t *)element, 0};
  }
}

static bool at_most(number a, number b) {
  return a.high < b.high || (a.high == b.high && a.low <= b.low);
}

// Where the range is too wide to prove anything, `low` and `high` come swapped.
static verdict judge(number got, number expected, number low, number high) {
  if ((at_most(got, expected) && at_most(expected, got)) || (isnan(got.high) && isnan(expected.high))) return EXACT;
  const bool is_swapped = !at_most(low, high);
  const number least = is_swapped ? high : low, greatest = is_swapped ? low : high;
  const bool allows_anything = least.high == -INFINITY && greatest.high == INFINITY;
  if (!allows_anything && !(at_most(least, got) && at_most(got, greatest))) return WRONG;
  return is_swapped ? INCONCLUSIVE : WITHIN_ROUNDING;
}

static void print_element(const char *label, const offload_buffer *buffer, size_t index) {
  const void *element = element_at(buffer, index);
  if (buffer->type == OFFLOAD_INT64) {
    printf("%s%" PRId64, label, *(const int64_t *)element);
  } else if (buffer->type == OFFLOAD_UINT64) {
    printf("%s%" PRIu64, label, *(const uint64_t *)element);
  } else {
    printf("%s%.*g", label, buffer->type == OFFLOAD_FLOAT32 ? 9 : 17, number_at(buffer, index).high);
  }
}

static void print_coordinates(const offload_buffer *buffer, size_t index) {
  for (int d = 0; d < buffer->dimensions; d++) {
    const size_t extent = (size_t)buffer->dim[d].extent;
    printf("%s%d", d > 0 ? ", " : "", buffer->dim[d].min + (int)(index % extent));
    index /= extent;
  }
}

static offload_buffer read_reference(const argument *output, const char *ending) {
  char *path = allocate(strlen(output->expected) + strlen(ending) + 1);
  const offload_buffer reference = read_npy(strcat(strcpy(path, output->expected), ending), output);
  for (int d = 0; d < output->dimensions; d++) {
    if (reference.dim[d].extent != output->buffer.dim[d].extent) {
      quit(EXIT_REFUSED, "%s has extent %d in dimension %d, but %s has %d.", path, reference.dim[d].extent, d,
           output->name, output->buffer.dim[d].extent);
    }
  }
  return reference;
}

static verdict check_output(const argument *output) {
  const offload_buffer *got = &output->buffer;
  const offload_buffer expected = read_reference(output, ".npy");
  const offload_buffer low = read_reference(output, ".low.npy"), high = read_reference(output, ".high.npy");
  const size_t count = element_count(got);
  size_t tally[WRONG + 1] = {0}, first_wrong = 0;
  verdict worst = EXACT;
  for (size_t i = 0; i < count; i++) {
    const verdict each = judge(number_at(got, i), number_at(&expected, i), number_at(&low, i), number_at(&high, i));
    if (tally[each]++ == 0 && each == WRONG) first_wrong = i;
    if (each > worst) worst = each;
  }

  printf("%s: %" PRIu64 " of %" PRIu64 " elements %s%s\n", output->name, (uint64_t)tally[worst], (uint64_t)count,
         verdict_words[worst], worst == WITHIN_ROUNDING && tally[EXACT] > 0 ? ", and the rest exact" : "");
  if (worst == WRONG) {
    printf("  %s(", output->name);
    print_coordinates(got, first_wrong);
    print_element(") is ", got, first_wrong);
    print_element(", but should be ", &expected, first_wrong);
    print_element(" (from ", &low, first_wrong);
    print_element(" to ", &high, first_wrong);
    printf(")\n");
  }
  return worst;
}

bool check_outputs(void) {
  bool has_checked = false;
  verdict worst = EXACT;
  for (int i = 0; i < pipeline_argument_count; i++) {
    if (pipeline_arguments[i].expected) {
      const verdict each = check_output(&pipeline_arguments[i]);
      if (each > worst) worst = each;
      has_checked = true;
    }
  }
  if (has_checked) printf("Verdict: %s\n", verdict_words[worst]);
  return worst != WRONG;
}
