// Assertions for the C tests. A failed one says where it stands and ends the program.

#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                          \
  do {                                                                             \
    if (!(condition)) {                                                            \
      fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition);     \
      exit(1);                                                                     \
    }                                                                              \
  } while (0)

// These two need a `context` in scope.
#define EXPECT_FAILURE(call, status, words)                                                         \
  do {                                                                                              \
    const offload_status got = (call);                                                              \
    if (got != (status) || !strstr(offload_error(context), words)) {                                \
      fprintf(stderr, "%s:%d: status %d: %s\n", __FILE__, __LINE__, got, offload_error(context));   \
      exit(1);                                                                                      \
    }                                                                                               \
  } while (0)

#define EXPECT_OK(call) EXPECT_FAILURE(call, OFFLOAD_OK, "")

#endif
