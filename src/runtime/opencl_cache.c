// Keeps built programs on disk. An entry holds its whole key and a checksum, and appears by a rename,
// so a damaged, foreign or half-written file is only a miss. No failure here is an error.

#define _POSIX_C_SOURCE 200809L

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "opencl_internal.h"

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
#endif

// A key's hash picks one of so many files, which bounds the folder's size.
enum { SLOTS = 256 };

// FNV-1a.
static uint64_t hash(const char *bytes, size_t size) {
  uint64_t value = UINT64_C(0xCBF29CE484222325);
  for (size_t i = 0; i < size; i++) value = (value ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001B3);
  return value;
}

// A caller's cl_context may have several devices, and the program then has an entry for each.
char *offload_cl_binary_of(const offload_device *device, cl_program program, size_t *size) {
  cl_device_id ids[OFFLOAD_MAX_DEVICES];
  size_t sizes[OFFLOAD_MAX_DEVICES], id_bytes;
  char *binaries[OFFLOAD_MAX_DEVICES] = {NULL};
  if (clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof ids, ids, &id_bytes) != CL_SUCCESS) return NULL;
  const size_t count = id_bytes / sizeof(cl_device_id);
  size_t own = 0;
  while (own < count && ids[own] != device->id) own++;
  if (own == count) return NULL;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof(size_t), sizes, NULL) != CL_SUCCESS) return NULL;
  *size = sizes[own];
  binaries[own] = *size > 0 ? malloc(*size) : NULL;
  if (!binaries[own]) return NULL;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof(char *), binaries, NULL) == CL_SUCCESS) {
    return binaries[own];
  }
  free(binaries[own]);
  return NULL;
}

// A new string, or NULL if there is to be no cache.
static char *entry_path(const offload_context *context, const char *key) {
  static const char *const homes[][2] = {
      {"XDG_CACHE_HOME", "offload"}, {"LOCALAPPDATA", "offload"}, {"HOME", ".cache/offload"}};
  const unsigned slot = (unsigned)(hash(key, strlen(key)) % SLOTS);
  const char *chosen = offload_get_setting(context, OFFLOAD_CACHE_FOLDER, NULL);
  if (chosen) return *chosen ? offload_format("%s/%02x.bin", chosen, slot) : NULL;
  for (size_t i = 0; i < sizeof homes / sizeof homes[0]; i++) {
    const char *home = getenv(homes[i][0]);
    if (home && *home) return offload_format("%s/%s/%02x.bin", home, homes[i][1], slot);
  }
  return NULL;
}

// What a source includes could change unseen.
static bool may_include_files(const char *source, const char *options) {
  for (const char *mark = strchr(source, '#'); mark; mark = strchr(mark + 1, '#')) {
    if (strncmp(mark + 1 + strspn(mark + 1, " \t"), "include", 7) == 0) return true;
  }
  return strstr(options, "-include") != NULL;
}

// A new string with all that a binary depends on, or NULL if that cannot be known.
static char *key_for(const offload_device *device, const char *source, const char *options) {
  char driver[OFFLOAD_NAME_BYTES], version[OFFLOAD_NAME_BYTES];
  if (may_include_files(source, options) ||
      clGetDeviceInfo(device->id, CL_DRIVER_VERSION, sizeof driver, driver, NULL) != CL_SUCCESS ||
      clGetDeviceInfo(device->id, CL_DEVICE_VERSION, sizeof version, version, NULL) != CL_SUCCESS) {
    return NULL;
  }
  return offload_format("offload-cache 1\n%s\n%s\n%s\n%d %s\n%s", device->name, version, driver,
                        (int)strlen(options), options, source);
}

// An entry is the key with its terminating 0, the binary's hash, and the binary.
static cl_program program_in(const offload_device *device, const char *key, const char *entry, size_t size) {
  const size_t key_size = strlen(key) + 1, head_size = key_size + sizeof(uint64_t);
  if (size <= head_size || memcmp(entry, key, key_size) != 0) return NULL;
  const size_t binary_size = size - head_size;
  const uint64_t checksum = hash(entry + head_size, binary_size);
  if (memcmp(entry + key_size, &checksum, sizeof checksum) != 0) return NULL;
  const unsigned char *binary = (const unsigned char *)entry + head_size;
  return clCreateProgramWithBinary(device->cl, 1, &device->id, &binary_size, &binary, NULL, NULL);
}

cl_program offload_cl_cache_load(const offload_context *context, const char *text, const char *options) {
  const offload_device *device = context->device;
  size_t size = 0;
  char *key = key_for(device, text, options);
  char *path = key ? entry_path(context, key) : NULL;
  char *entry = path ? offload_read_file(path, &size) : NULL;
  cl_program program = entry ? program_in(device, key, entry, size) : NULL;
  free(entry);
  free(path);
  free(key);
  if (program && clBuildProgram(program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
    clReleaseProgram(program);
    return NULL;
  }
  return program;
}

// Makes each folder on the way to a file, for this user alone: the binaries are code that will run.
static void make_folders(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
}

// Closes the file.
static bool write_entry(const offload_device *device, const char *key, cl_program program, FILE *file) {
  size_t size = 0;
  char *binary = offload_cl_binary_of(device, program, &size);
  const uint64_t checksum = binary ? hash(binary, size) : 0;
  const bool is_written = binary && fwrite(key, strlen(key) + 1, 1, file) == 1 &&
                          fwrite(&checksum, sizeof checksum, 1, file) == 1 && fwrite(binary, size, 1, file) == 1;
  free(binary);
  return fclose(file) == 0 && is_written;
}

void offload_cl_cache_store(const offload_context *context, const char *text, const char *options, cl_program program) {
  const offload_device *device = context->device;
  char *key = key_for(device, text, options);
  char *path = key ? entry_path(context, key) : NULL;
  // No other process or context writes to this name.
  char *draft = path ? offload_format("%s.%ld.%p", path, (long)getpid(), (const void *)device) : NULL;
  if (draft) make_folders(draft);
  FILE *file = draft ? fopen(draft, "wb") : NULL;
  if (file) {
    const bool is_written = write_entry(device, key, program, file);
    if (is_written) remove(path);  // Windows renames onto no existing file.
    if (!is_written || rename(draft, path) != 0) remove(draft);
  }
  free(draft);
  free(path);
  free(key);
}
