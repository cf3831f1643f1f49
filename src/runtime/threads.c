// Parallel loops. The caller and a few waiting threads take runs of indices until none is left.

#define _POSIX_C_SOURCE 200809L
#define _DARWIN_C_SOURCE

#include <stdlib.h>
#include <unistd.h>

#include "internal.h"

// Tasks keep arrays on their stacks, and some systems give a new thread very little.
enum { STACK_BYTES = 8 << 20, MAX_THREADS = 1024 };

struct offload_workers {
  offload_context *context;
  pthread_mutex_t lock;  // Guards all that follows.
  pthread_cond_t has_work, is_done;
  bool is_stopping;

  offload_task *task;
  const void *captured;
  int next, end;  // The indices that no thread has taken yet.
  int busy;       // How many threads are running tasks.
  offload_status status;

  int count;
  pthread_t threads[];
};

// Holds the lock, except while a task runs. Runs get shorter, so that all threads end together.
static void work(offload_workers *workers) {
  while (workers->next < workers->end) {
    const int first = workers->next;
    const int end = first + (workers->end - first) / (4 * (workers->count + 1)) + 1;
    workers->next = end;
    workers->busy++;
    pthread_mutex_unlock(&workers->lock);

    offload_status status = OFFLOAD_OK;
    for (int i = first; i < end && status == OFFLOAD_OK; i++) {
      status = workers->task(workers->context, workers->captured, i);
    }

    pthread_mutex_lock(&workers->lock);
    workers->busy--;
    if (status != OFFLOAD_OK) {
      workers->status = status;
      workers->next = workers->end;
    }
  }
  if (workers->busy == 0) pthread_cond_signal(&workers->is_done);
}

static void *worker_main(void *argument) {
  offload_workers *workers = argument;
  pthread_mutex_lock(&workers->lock);
  while (!workers->is_stopping) {
    work(workers);
    if (!workers->is_stopping) pthread_cond_wait(&workers->has_work, &workers->lock);
  }
  pthread_mutex_unlock(&workers->lock);
  return NULL;
}

static int core_count(void) {
#ifdef _WIN32
  const long count = pthread_num_processors_np();
#else
  const long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
  return count < 1 ? 1 : (int)count;
}

static void stop_workers(offload_context *context) {
  offload_workers *workers = context->workers;
  pthread_mutex_lock(&workers->lock);
  workers->is_stopping = true;
  pthread_cond_broadcast(&workers->has_work);
  pthread_mutex_unlock(&workers->lock);

  for (int i = 0; i < workers->count; i++) pthread_join(workers->threads[i], NULL);
  pthread_cond_destroy(&workers->is_done);
  pthread_cond_destroy(&workers->has_work);
  pthread_mutex_destroy(&workers->lock);
  free(workers);
  context->workers = NULL;
}

static offload_status start_workers(offload_context *context) {
  int wanted;
  TRY(offload_get_number(context, OFFLOAD_THREAD_COUNT, 0, &wanted));
  if (wanted == 0) wanted = core_count();
  if (wanted > MAX_THREADS) wanted = MAX_THREADS;

  offload_workers *workers = calloc(1, sizeof *workers + (size_t)wanted * sizeof(pthread_t));
  if (!workers) return offload_out_of_memory(context);
  context->workers = workers;
  context->stop_workers = stop_workers;
  workers->context = context;
  pthread_mutex_init(&workers->lock, NULL);
  pthread_cond_init(&workers->has_work, NULL);
  pthread_cond_init(&workers->is_done, NULL);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  // The caller works too, so loops still run if the system refuses some threads.
  pthread_mutex_lock(&workers->lock);
  while (workers->count < wanted - 1 &&
         pthread_create(&workers->threads[workers->count], &attributes, worker_main, workers) == 0) {
    workers->count++;
  }
  pthread_mutex_unlock(&workers->lock);
  pthread_attr_destroy(&attributes);
  return OFFLOAD_OK;
}

offload_status offload_set_threads(offload_context *context, int count) {
  if (count < 1) return offload_fail(context, OFFLOAD_BAD_SETTING, "%d threads are too few: 1 is the least.", count);
  if (context->workers) stop_workers(context);
  return offload_set_number(context, OFFLOAD_THREAD_COUNT, count);
}

static offload_status share_out(offload_context *context, int min, int extent, offload_task *task,
                                const void *captured) {
  if (!context->workers) TRY(start_workers(context));

  offload_workers *workers = context->workers;
  pthread_mutex_lock(&workers->lock);
  workers->task = task;
  workers->captured = captured;
  workers->next = min;
  workers->end = min + extent;
  workers->status = OFFLOAD_OK;
  pthread_cond_broadcast(&workers->has_work);
  work(workers);
  while (workers->busy > 0) pthread_cond_wait(&workers->is_done, &workers->lock);
  const offload_status status = workers->status;
  pthread_mutex_unlock(&workers->lock);
  return status;
}

offload_status offload_parallel_for(offload_context *context, int min, int extent, offload_task *task,
                                    const void *captured) {
  if (extent <= 0) return OFFLOAD_OK;
  TRY(offload_device_flush(context));
  offload_record *record = offload_begin_record(context, OFFLOAD_HOST_LOOP, NULL, 0);
  const offload_status status =
      extent == 1 ? task(context, captured, min) : share_out(context, min, extent, task, captured);
  offload_end_record(context, record);
  return status;
}
