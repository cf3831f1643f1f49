// A sentence on each schedule directive, as this compiler carries it out.

const LOOPS = {
  split:
    "Cuts one loop into an outer loop and an inner loop of `factor` iterations. The tail strategy says what happens when the factor does not divide the extent.",
  tile: "Splits two or more loops and moves the inner ones inside the outer ones, so that the stage is computed a tile at a time.",
  fuse: "Merges two nested loops into one that runs over all their iterations.",
  rename: "Gives a loop another name, by which later directives find it.",
  reorder: "Nests the named loops in this order, innermost first.",
  serial: "Runs the loop's iterations one after another, as a loop does by default.",
  parallel: "Shares the loop's iterations among the host's threads.",
  vectorize: "Computes the loop's iterations together, as the lanes of a vector.",
  unroll: "Writes the loop's body out once for each iteration, so its extent must be constant.",
  gpu_blocks:
    "Makes these loops the grid of a kernel: each iteration is one work-group, and groups run in any order.",
  gpu_threads:
    "Makes these loops the work-items of a group, which run together and can share local memory.",
  gpu_lanes: "Makes the loop the innermost dimension of the work-items in a group.",
  gpu: "Makes the first half of these loops work-groups, and the second half work-items.",
  gpu_tile:
    "Tiles the stage and runs it as a kernel: one work-group for each tile, and one work-item for each element of a tile.",
  gpu_single_thread:
    "Runs the whole stage in one work-item. That is slow, but its data stays on the device.",
  compute_with:
    "Merges this stage's outer loops with another stage's, so that both advance together.",
  atomic: "Makes each update indivisible, so that a reduction's loops may run in parallel.",
  allow_race_conditions:
    "Lets a reduction's loop run in parallel unchecked. You promise that no two iterations touch the same element.",
  specialize:
    "Gives the stage a second schedule, which is chosen at run time if the condition holds.",
  specialize_fail: "Ends the pipeline with this message if no specialization's condition holds.",
  rfactor:
    "Splits a reduction into independent partial results, which can run in parallel, and a step that merges them.",
  update:
    "Selects an update definition, counting from 0. Each has loops and a schedule of its own.",
  unscheduled: "States that the update is meant to keep its default schedule.",
};

const PLACEMENT = {
  compute_at:
    "Computes this Func inside that loop of its consumer, over just what one iteration needs. At a gpu_blocks loop, the values live in local memory.",
  compute_root:
    "Computes all of this Func once, before its consumers. With GPU loops it gets its own kernel, and a buffer in global memory.",
  compute_inline: "Stores nothing: the definition is repeated wherever the Func is used.",
  store_at:
    "Keeps this Func's memory at a loop outside the one that computes it, so that later iterations can reuse values.",
  store_root: "Keeps this Func's memory outside all loops, so that iterations can reuse values.",
  hoist_storage: "Allocates at this outer loop to allocate less often. No value is reused.",
  hoist_storage_root: "Allocates once, outside all loops. No value is reused.",
  store_in: "Chooses the kind of memory, such as GPUShared (local) or Register (private).",
  in: "Puts a copying Func between this one and its consumers. Schedule the copy to stage data, in local memory for example.",
  clone_in: "Gives these consumers their own copy of the Func, with a schedule of its own.",
};

const STORAGE = {
  bound:
    "Fixes the range over which a dimension is computed, which can make its extent a constant.",
  bound_extent: "Fixes how many coordinates of a dimension are computed, but not where they start.",
  align_bounds: "Widens the computed range until its start and its extent are multiples of this.",
  align_extent: "Widens the computed range until its extent is a multiple of this.",
  reorder_storage: "Lays the dimensions out in memory in this order, innermost first.",
  align_storage:
    "Pads a dimension in memory to a multiple of this, which can avoid bank conflicts.",
  bound_storage: "Fixes how many coordinates of a dimension are allocated.",
  fold_storage: "Keeps only this many coordinates of a dimension, in a circular buffer.",
  set_estimate: "Gives a dimension's usual range. It guides choices of size, and changes no value.",
  set_estimates:
    "Gives each dimension's usual range. It guides choices of size, and changes no value.",
  trace_stores: "Asks for a record of each value that is stored in this Func.",
  trace_loads: "Asks for a record of each value that is loaded from this Func.",
  trace_realizations: "Asks for a record of each region over which this Func is computed.",
};

const PARTITIONING = "say whether a loop's border is split from its interior";
const OVERLAPPING = "let a producer run while its consumer does";

/** What each would do in Halide. */
const HINTS = {
  prefetch: "load data into the cache ahead of its use",
  hexagon: "run the loop on a Hexagon processor",
  partition: PARTITIONING,
  never_partition: PARTITIONING,
  always_partition: PARTITIONING,
  never_partition_all: PARTITIONING,
  always_partition_all: PARTITIONING,
  stream_loads: "load past the cache",
  stream_stores: "store past the cache",
  add_trace_tag: "label the Func's trace",
  memoize: "keep the Func's values from one run to the next",
  no_profiling: "leave the Func out of the profile",
  debug_to_file: "write the Func's values to a file",
  async: OVERLAPPING,
  ring_buffer: OVERLAPPING,
  copy_to_device: "make the Func an explicit copy to the device",
  copy_to_host: "make the Func an explicit copy to the host",
};

export const DIRECTIVES: ReadonlyMap<string, string> = new Map([
  ...Object.entries({ ...LOOPS, ...PLACEMENT, ...STORAGE }),
  ...Object.entries(HINTS).map(([name, effect]): [string, string] => [
    name,
    `In Halide it is there to ${effect}. It changes no value, and has no effect here.`,
  ]),
]);
