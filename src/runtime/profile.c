// Records when builds, copies, kernels and parallel loops run, all on the host's clock. The device
// is asked for its times only when the profile is printed, so that profiling adds no wait.

#define _POSIX_C_SOURCE 200809L

#include <stdlib.h>
#include <time.h>

#include "internal.h"

enum { MAX_LINES = 100 };

// In the order of offload_activity.
static const char *const labels[] = {"build", "copy to device", "copy to host", "kernel", "host loop"};

enum { ACTIVITY_COUNT = sizeof labels / sizeof labels[0] };

double offload_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static offload_record *begin(offload_context *context, offload_activity activity, const char *name, size_t bytes) {
  offload_record *record = malloc(sizeof *record);
  if (!record) return NULL;
  const double now = offload_now();
  *record = (offload_record){.activity = activity, .name = name, .bytes = bytes, .start = now, .end = now};
  *(context->records ? &context->last_record->next : &context->records) = record;
  context->last_record = record;
  return record;
}

static void settle_records(offload_context *context) {
  for (offload_record *record = context->records; record; record = record->next) {
    if (record->events[0]) offload_device_settle(context, record);
    record->events[0] = NULL;
  }
}

// The device must be done.
static void drop_records(offload_context *context) {
  settle_records(context);
  while (context->records) {
    offload_record *first = context->records;
    context->records = first->next;
    free(first);
  }
}

offload_status offload_start_profile(offload_context *context) {
  static const struct offload_profiler profiler = {offload_now, begin, drop_records};
  if (!context->profiler && offload_device_name(context)) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "It is too late to start a profile: %s is open already.",
                        offload_device_name(context));
  }
  context->profiler = &profiler;
  return OFFLOAD_OK;
}

static const offload_record *next_of(const offload_record *record, offload_activity activity) {
  while (record && record->activity != activity) record = record->next;
  return record;
}

// Kernels run one after another, and so do host loops, so one pass over each finds all overlaps.
static double overlap_of(const offload_record *records) {
  const offload_record *kernel = next_of(records, OFFLOAD_KERNEL), *loop = next_of(records, OFFLOAD_HOST_LOOP);
  double total = 0;
  while (kernel && loop) {
    total += fmax(0, fmin(kernel->end, loop->end) - fmax(kernel->start, loop->start));
    if (kernel->end < loop->end) {
      kernel = next_of(kernel->next, OFFLOAD_KERNEL);
    } else {
      loop = next_of(loop->next, OFFLOAD_HOST_LOOP);
    }
  }
  return total;
}

static void print_timeline(const offload_record *records, FILE *stream) {
  fprintf(stream, "  %10s %10s\n", "start ms", "end ms");
  // A kernel may start after a host loop that was recorded later.
  double origin = INFINITY;
  for (const offload_record *each = records; each; each = each->next) origin = fmin(origin, each->start);
  const offload_record *record = records;
  for (int line = 0; record && line < MAX_LINES; line++, record = record->next) {
    fprintf(stream, "  %10.3f %10.3f  %s", 1e3 * (record->start - origin), 1e3 * (record->end - origin),
            labels[record->activity]);
    if (record->name) fprintf(stream, " %s", record->name);
    if (record->bytes > 0) fprintf(stream, ", %" PRIu64 " B", (uint64_t)record->bytes);
    fputc('\n', stream);
  }
  if (record) fprintf(stream, "  The rest is left out here, but counts below.\n");
}

static void print_totals(const offload_record *records, FILE *stream) {
  double seconds[ACTIVITY_COUNT] = {0};
  uint64_t bytes[ACTIVITY_COUNT] = {0};
  for (const offload_record *record = records; record; record = record->next) {
    seconds[record->activity] += record->end - record->start;
    bytes[record->activity] += record->bytes;
  }
  for (int activity = 0; activity < ACTIVITY_COUNT; activity++) {
    fprintf(stream, "  Total %s: %.3f ms", labels[activity], 1e3 * seconds[activity]);
    if (bytes[activity] > 0) fprintf(stream, ", %" PRIu64 " B", bytes[activity]);
    fputc('\n', stream);
  }
  fprintf(stream, "  Kernels and host loops overlap for %.3f ms\n", 1e3 * overlap_of(records));
}

offload_status offload_print_profile(offload_context *context, FILE *stream) {
  if (!context->profiler) {
    return offload_fail(context, OFFLOAD_BAD_SETTING, "There is no profile: call offload_start_profile first.");
  }
  TRY(offload_wait(context));
  settle_records(context);
  print_timeline(context->records, stream);
  print_totals(context->records, stream);
  drop_records(context);
  return OFFLOAD_OK;
}
