// Buffers whose device memory is an OpenCL image of one channel. Pixel 0 is the element at the mins.

#include <string.h>

#include "opencl_internal.h"

static const cl_mem_object_type kinds[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};

// 0 for a type that no image holds.
static cl_channel_type channel_type_of(offload_type type) {
  switch (type) {
    case OFFLOAD_INT8: return CL_SIGNED_INT8;
    case OFFLOAD_INT16: return CL_SIGNED_INT16;
    case OFFLOAD_INT32: return CL_SIGNED_INT32;
    case OFFLOAD_BOOL:
    case OFFLOAD_UINT8: return CL_UNSIGNED_INT8;
    case OFFLOAD_UINT16: return CL_UNSIGNED_INT16;
    case OFFLOAD_UINT32: return CL_UNSIGNED_INT32;
    case OFFLOAD_FLOAT32: return CL_FLOAT;
    default: return 0;
  }
}

// An image is never empty, and always has three extents.
static size_t extent_of(const offload_buffer *buffer, int d) {
  return d < buffer->dimensions && buffer->dim[d].extent > 0 ? (size_t)buffer->dim[d].extent : 1;
}

static offload_status check(offload_context *context, const offload_buffer *buffer, const char *name) {
  cl_mem image = buffer->device;
  cl_mem_object_type kind;
  TRY(offload_cl_inspect(context, image, name, &kind));
  if (buffer->dimensions < 1 || buffer->dimensions > 3 || kind != kinds[buffer->dimensions - 1]) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has %d dimensions, and its memory is not a %dD image.", name,
                        buffer->dimensions, buffer->dimensions);
  }
  cl_image_format format;
  TRY_CL(clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
  if (format.image_channel_order != CL_R || format.image_channel_data_type != channel_type_of(buffer->type)) {
    return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s needs a CL_R image whose channel is a plain %s.", name,
                        offload_type_name(buffer->type));
  }
  const cl_image_info measures[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
  for (int d = 0; d < buffer->dimensions; d++) {
    size_t extent;
    TRY_CL(clGetImageInfo(image, measures[d], sizeof extent, &extent, NULL));
    if (extent < extent_of(buffer, d)) {
      return offload_fail(context, OFFLOAD_BAD_BUFFER, "%s has the extent %d in dimension %d, but its image has %d.",
                          name, buffer->dim[d].extent, d, (int)extent);
    }
  }
  return OFFLOAD_OK;
}

// OpenCL takes rows without gaps, in order, and slices that are a whole number of rows apart.
static bool has_plain_rows(const offload_buffer *buffer) {
  const offload_dim *dim = buffer->dim;
  if (dim[0].stride != 1 || (buffer->dimensions > 1 && dim[1].stride < dim[0].extent)) return false;
  return buffer->dimensions < 3 || (dim[2].stride % dim[1].stride == 0 && dim[2].stride / dim[1].stride >= dim[1].extent);
}

static offload_status copy_plain_rows(offload_context *context, const offload_buffer *buffer, offload_place to) {
  const size_t size = offload_type_size(buffer->type);
  const size_t origin[] = {0, 0, 0}, region[] = {extent_of(buffer, 0), extent_of(buffer, 1), extent_of(buffer, 2)};
  const size_t row = buffer->dimensions > 1 ? (size_t)buffer->dim[1].stride * size : 0;
  const size_t slice = buffer->dimensions > 2 ? (size_t)buffer->dim[2].stride * size : 0;
  const offload_activity activity = to == OFFLOAD_ON_DEVICE ? OFFLOAD_UPLOAD : OFFLOAD_DOWNLOAD;
  cl_event *event = offload_cl_record(context, activity, NULL, region[0] * region[1] * region[2] * size);
  cl_command_queue queue = offload_cl_queue(context);
  if (to == OFFLOAD_ON_DEVICE) {
    TRY_CL(clEnqueueWriteImage(queue, buffer->device, CL_TRUE, origin, region, row, slice, buffer->host, 0, NULL, event));
  } else {
    TRY_CL(clEnqueueReadImage(queue, buffer->device, CL_TRUE, origin, region, row, slice, buffer->host, 0, NULL, event));
  }
  return OFFLOAD_OK;
}

static char *element_at(const offload_buffer *buffer, const int32_t at[3]) {
  int64_t index = 0;
  for (int d = 0; d < buffer->dimensions; d++) index += (int64_t)at[d] * buffer->dim[d].stride;
  return (char *)buffer->host + index * (int64_t)offload_type_size(buffer->type);
}

static void copy_on_host(const offload_buffer *to, const offload_buffer *from) {
  int32_t at[3];
  for (at[2] = 0; (size_t)at[2] < extent_of(to, 2); at[2]++) {
    for (at[1] = 0; (size_t)at[1] < extent_of(to, 1); at[1]++) {
      for (at[0] = 0; (size_t)at[0] < extent_of(to, 0); at[0]++) {
        memcpy(element_at(to, at), element_at(from, at), offload_type_size(to->type));
      }
    }
  }
}

// Any other layout goes through a dense copy.
static offload_status copy(offload_context *context, const offload_buffer *buffer, offload_place to) {
  if (has_plain_rows(buffer)) return copy_plain_rows(context, buffer, to);
  offload_buffer dense = *buffer;
  size_t length = 1;
  for (int d = 0; d < dense.dimensions; d++) {
    dense.dim[d].stride = (int32_t)length;
    length *= extent_of(buffer, d);
  }
  TRY(offload_pool_take(context, OFFLOAD_ON_HOST, length * offload_type_size(dense.type), OFFLOAD_KEPT, &dense.host));
  if (to == OFFLOAD_ON_DEVICE) copy_on_host(&dense, buffer);
  const offload_status status = copy_plain_rows(context, &dense, to);
  if (to == OFFLOAD_ON_HOST && status == OFFLOAD_OK) copy_on_host(buffer, &dense);
  offload_pool_give_back(context, dense.host);
  return status;
}

static const struct offload_image_calls image_calls = {check, copy};

static offload_status check_limits(offload_context *context, const offload_block *block, const char *name) {
  const offload_device *device = context->device;
  cl_bool has_images;
  TRY_CL(clGetDeviceInfo(device->id, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL));
  if (!has_images) {
    return offload_fail(context, OFFLOAD_DEVICE_FAILED, "%s is stored in an image, but %s has none.", name, device->name);
  }
  const cl_device_info flat[] = {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT};
  const cl_device_info deep[] = {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH};
  for (int d = 0; d < block->image.dimensions; d++) {
    size_t limit;
    const cl_device_info which = block->image.dimensions == 3 ? deep[d] : flat[d];
    TRY_CL(clGetDeviceInfo(device->id, which, sizeof limit, &limit, NULL));
    if ((size_t)block->image.extents[d] > limit) {
      return offload_fail(context, OFFLOAD_DEVICE_FAILED,
                          "%s has the extent %d in dimension %d, but %s allows an image at most %d.", name,
                          block->image.extents[d], d, device->name, (int)limit);
    }
  }
  return OFFLOAD_OK;
}

static offload_status create(offload_context *context, offload_block *block, const char *name) {
  TRY(offload_device_open(context));
  TRY(check_limits(context, block, name));
  const cl_image_format format = {CL_R, channel_type_of((offload_type)block->image.type)};
  const cl_image_desc description = {
      .image_type = kinds[block->image.dimensions - 1],
      .image_width = (size_t)block->image.extents[0],
      .image_height = (size_t)block->image.extents[1],
      .image_depth = (size_t)block->image.extents[2],
  };
  cl_int error;
  block->memory = clCreateImage(context->device->cl, CL_MEM_READ_WRITE, &format, &description, NULL, &error);
  return error == CL_SUCCESS ? OFFLOAD_OK : offload_cl_fail(context, "clCreateImage", error);
}

static offload_status reserve(offload_context *context, offload_buffer *buffer, const char *name, int dimensions) {
  offload_block block = {
      .bytes = offload_type_size(buffer->type),
      .side = OFFLOAD_ON_DEVICE,
      .lease = buffer->keep_on_device ? OFFLOAD_KEPT : OFFLOAD_FOR_CALL,
      .image = {.type = buffer->type, .dimensions = dimensions},
  };
  for (int d = 0; d < 3; d++) {
    block.image.extents[d] = (int32_t)extent_of(buffer, d);
    block.bytes *= extent_of(buffer, d);
  }
  block.memory = offload_pool_reuse(context, &block);
  if (!block.memory) {
    TRY(create(context, &block, name));
    TRY(offload_pool_add(context, &block));
  }
  buffer->device = block.memory;
  buffer->image = &image_calls;
  buffer->owner = context;
  if (!buffer->host) buffer->current = OFFLOAD_ON_DEVICE;
  return OFFLOAD_OK;
}

offload_status offload_cl_reserve_image(offload_context *context, offload_buffer *buffer, const char *name) {
  return buffer->device ? OFFLOAD_OK : reserve(context, buffer, name, buffer->dimensions);
}

offload_status offload_cl_allocate_image(offload_context *context, offload_buffer *buffer, const char *name,
                                         offload_type type, offload_place place, int dimensions,
                                         const int32_t *extents) {
  TRY(offload_allocate_host_side(context, buffer, name, type, place, dimensions, extents));
  return reserve(context, buffer, name, dimensions);
}

offload_status offload_cl_wrap_image(offload_context *context, offload_buffer *buffer, cl_mem image) {
  TRY(offload_check_buffer(context, buffer, "The buffer"));
  offload_buffer wrapped = *buffer;
  wrapped.device = image;
  TRY(check(context, &wrapped, "The buffer"));
  offload_cl_wrap(buffer, image, 0);
  buffer->image = &image_calls;
  return OFFLOAD_OK;
}
