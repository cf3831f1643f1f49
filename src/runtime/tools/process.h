// What ./pipeline and ./build_kernels share.

#ifndef TOOL_PROCESS_H
#define TOOL_PROCESS_H

#include "../host.h"

#ifdef __GNUC__
#define NO_RETURN __attribute__((noreturn))
#else
#define NO_RETURN
#endif

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

// ---- process.c

// The process's one context, and zeroed memory. `finish` frees both, and the others end in it.
offload_context *the_context(void);
void *allocate(size_t bytes);

// Takes a new string, and gives a copy that `finish` will free.
char *adopt(char *text);

void finish(int exit_status) NO_RETURN;
void quit(int exit_status, const char *format, ...) OFFLOAD_PRINTF(2, 3) NO_RETURN;
void quit_on_failure(offload_status status);

// These quit if they fail. `name` says what the file is for.
FILE *open_file(const char *path, const char *mode, const char *name);
const char *read_text(const char *path);
void close_written_file(FILE *file, const char *path);

// Gives what follows `prefix` in `word`, or NULL if the word starts otherwise.
const char *after(const char *word, const char *prefix);

// `text` is the value in the flag `word`.
int parse_count(const char *text, const char *word);

// ---- opencl_flags.c, cuda_flags.c or no_device_flags.c

extern const char device_flags_help[];

// Acts on a flag that concerns the device, and says whether the word was one.
bool parse_device_flag(const char *word);

#endif
