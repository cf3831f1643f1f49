// A sentence on each call and keyword that the generated texts use.

function table(sentences: Readonly<Record<string, string>>): ReadonlyMap<string, string> {
  return new Map(Object.entries(sentences));
}

export const LOOP_NEST_WORDS = table({
  produce: "The loops that compute this Func's values.",
  store: "The Func's memory, with its extent in each dimension. It lasts to the end of this block.",
  for: "An ordinary loop: one iteration after another.",
  parallel: "The host's threads share this loop's iterations.",
  vectorized: "The iterations are computed together, as the lanes of a vector.",
  unrolled: "The body is written out once for each iteration.",
  gpu_block: "Each iteration is one work-group of a kernel.",
  gpu_thread: "Each iteration is one work-item of the group.",
  gpu_lane: "Each iteration is one work-item of the group, in its innermost dimension.",
});

export const HOST_WORDS = table({
  clSetKernelArg: "Sets one of the kernel's parameters, by its position, for the next launch.",
  clEnqueueNDRangeKernel:
    "Queues the kernel over `global_size` work-items, in groups of `group_size`. It returns without waiting for them.",
  offload_cuda_launch:
    "Queues the kernel over a grid of blocks of threads. It returns without waiting for them.",
  TRY: "Returns from this function at once if the call fails.",
  TRY_CL: "Returns from this function at once, with OpenCL's error, if the call fails.",
  TRY_CU: "Calls the CUDA driver, and returns from this function at once if the call fails.",
  offload_cuda_begin_launch:
    "Loads kernels.ptx on first use, finds this kernel, and checks that the device allows the launch.",
  offload_cuda_add_shared:
    "Adds an array to the launch's shared memory, and gives its offset there.",
  offload_cuda_next_part:
    "Moves on to the rest of a grid that has more blocks in y or z than one launch may have.",
  offload_cuda_end_launch: "Marks the kernel's end, if a profile is being recorded.",
  offload_cl_get_kernel:
    "Builds kernels.cl on first use, finds this kernel, and checks that the device allows its group size.",
  offload_build_program: "Builds the kernels now, so that the first launch need not.",
  offload_cl_queue: "The context's command queue, in which copies and kernels run in order.",
  offload_cl_check_local_memory: "Fails if the kernel needs more local memory than the device has.",
  offload_upload: "Copies the buffer to the device, unless its values there are current.",
  offload_upload_table: "Puts a constant table on the device.",
  offload_reserve_on_device: "Gives the buffer device memory, and copies nothing into it.",
  offload_copy_to_host:
    "Waits for the kernels that write the buffer and copies it back, unless the host's values are current.",
  offload_copy_rows: "Copies only these rows to that side, unless its values are current.",
  offload_join_rows:
    "Waits for the rows that the device computed, and copies them beside those that the host did.",
  offload_gpu_ratio: "How many eighths of a divided stage the GPU takes, as the caller chose.",
  offload_uses_local_variant: "Whether the caller chose the kernels that use local memory.",
  offload_cl_launch_event: "Where the launch puts its event, if a profile is being recorded.",
  offload_cl_allocate_image: "Allocates a Func's buffer, with an image as its device memory.",
  offload_cl_reserve_image: "Gives the buffer an image on the device, and copies nothing into it.",
  offload_stride_after: "The stride that puts the next dimension just outside this one.",
  offload_allocate: "Allocates a Func's buffer on the host, on the device, or on both.",
  offload_free: "Releases a buffer after its last use.",
  offload_parallel_for: "Shares a loop's iterations among the host's threads, and waits for all.",
  offload_fail: "Records the message in the context, and gives the status to return.",
  offload_begin: "Checks the caller's buffers before the pipeline runs.",
  offload_end: "Finishes a call of the pipeline, and gives its status.",
  offload_dense_buffer: "Describes an array in host memory that has no padding.",
});

export const PTX_WORDS = table({
  entry: "A kernel: a function that the host can launch. Every thread runs all of it.",
  reqntid: "Fixes the block's size, which the assembler may then rely on.",
  minnctapersm: "How many blocks must fit on a multiprocessor, which bounds a thread's registers.",
  ctaid: "Which block this is: the index of a gpu_blocks loop.",
  tid: "Which thread of its block this is: the index of a gpu_threads loop.",
  global: "Device memory that all threads and the host's copies reach.",
  shared: "Memory that one block shares, which OpenCL calls local.",
  local: "Memory of one thread alone, for an array whose indices are not constants.",
  nc: "Loads through the read-only cache, since the kernel never writes this buffer.",
  cvta: "Converts between a generic address and one in a single kind of memory.",
  mad: "Multiplies two integers, and adds a third.",
  wide: "Gives the whole 64-bit product of two 32-bit integers.",
  fma: "Multiplies and adds, with a single rounding.",
  setp: "Compares, and sets a predicate. An instruction after `@` runs only where its predicate holds.",
  selp: "The first operand if the predicate holds, and else the second.",
  bfe: "Takes a field of bits out of a word.",
  bfi: "Puts a field of bits into a word.",
  bra: "Goes to the label.",
  bar: "Waits until every thread of the block is here, so that each sees what the others wrote.",
  red: "Updates the element in one indivisible step.",
  cas: "Stores the new value only if the element still holds the expected one, and gives what it held.",
  membar: "Makes this thread's earlier stores visible before anything that it does next.",
  trap: "Ends the kernel with an error, and the CUDA context with it.",
});

const KERNEL_WORDS = table({
  __kernel: "A function that the host can launch. Every work-item runs all of it.",
  __global: "Device memory that all work-items and the host's copies reach. It is large and slow.",
  __local: "Memory that one work-group shares. It is small and fast, and ends with the group.",
  __private: "Memory of one work-item alone, which is usually registers.",
  __constant: "Read-only device memory, which is fast when all work-items read the same place.",
  restrict: "Promises that no other parameter reaches this memory, so loads can be kept or moved.",
  reqd_work_group_size: "Fixes the group's size, which the compiler may then rely on.",
  get_group_id: "Which work-group this is, in one dimension: the index of a gpu_blocks loop.",
  get_local_id: "Which work-item of its group this is: the index of a gpu_threads loop.",
  get_global_id: "Which work-item of the whole launch this is, in one dimension.",
  get_local_size: "How many work-items a group has, in one dimension.",
  get_num_groups: "How many work-groups the launch has, in one dimension.",
  get_global_size: "How many work-items the whole launch has, in one dimension.",
  barrier:
    "Waits until every work-item of the group is here, so that each sees what the others wrote. All must reach it.",
  CLK_LOCAL_MEM_FENCE: "The barrier orders accesses to local memory.",
  CLK_GLOBAL_MEM_FENCE: "The barrier orders the group's accesses to global memory.",
  clamp: "The first argument, kept between the other two.",
  select: "Lane by lane, the second argument where the third is true, and else the first.",
  fma: "Multiplies and adds, with a single rounding.",
  abs: "The integer's magnitude, in the unsigned type of the same width.",
  fabs: "The float's magnitude.",
  abs_diff: "The distance between two integers, as an unsigned one, with no overflow.",
  mul_hi: "The upper half of the product of two integers.",
  popcount: "How many bits are set.",
  clz: "How many zeros stand above the highest bit that is set.",
  floor: "Rounds down to a whole number, which stays a float.",
  ceil: "Rounds up to a whole number, which stays a float.",
  trunc: "Rounds towards zero to a whole number, which stays a float.",
  rint: "Rounds to the nearest whole number, and a half to the even one.",
  sqrt: "The square root.",
  pow: "The first argument to the power of the second.",
  exp: "e to the power of the argument.",
  log: "The natural logarithm.",
  printf: "Adds to the host's output once the kernel has ended. Work-items print in any order.",
});

const KERNEL_FAMILIES: readonly (readonly [RegExp, string])[] = [
  [
    /^atom(ic)?_cmpxchg$/,
    "Stores the new value only if the element still holds the expected one, and gives what it held.",
  ],
  [
    /^atom(ic)?_(add|sub|inc|dec|min|max|and|or|xor|xchg)$/,
    "Updates the element in one indivisible step. Work-items that hit the same element take turns.",
  ],
  [/^f?min$/, "The lesser of the two, lane by lane."],
  [/^f?max$/, "The greater of the two, lane by lane."],
  [/^(add|sub)_sat$/, "Adds or subtracts, and stops at the ends of the type's range."],
  [/^r?hadd$/, "The mean of two integers, with no overflow. `rhadd` rounds up, and `hadd` down."],
  [
    /^(a?(sin|cos|tan)h?|atan2)$/,
    "As in C, with angles in radians. OpenCL allows an error of a few units in the last place.",
  ],
  [/^is(nan|inf|finite)$/, "Tests a float. True is 1 for a scalar, and -1 in a vector's lane."],
  [/^(native|half)_[a-z]+\d*$/, "A quicker and less accurate form of the function."],
  [/^vload\d+$/, "Loads consecutive elements as one vector."],
  [/^vstore\d+$/, "Stores a vector's lanes to consecutive elements."],
  [/^convert_[a-z]+\d*_sat/, "Converts each lane, and stops at the ends of the type's range."],
  [/^convert_[a-z]+\d*(_rt.)?$/, "Converts each lane to this type."],
  [/^as_(u?(char|short|int|long)|float|double)\d*$/, "Reads the same bits as another type."],
  [/^read_image(f|u?i)$/, "Reads one pixel of an image, through the texture cache."],
  [/^write_image(f|u?i)$/, "Writes one pixel of an image."],
];

export function explainKernelWord(word: string): string | undefined {
  return KERNEL_WORDS.get(word) ?? KERNEL_FAMILIES.find(([pattern]) => pattern.test(word))?.[1];
}
