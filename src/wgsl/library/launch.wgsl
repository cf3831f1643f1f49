// Work-item ids, group-wide decisions and faults.

var<private> group_slot: u32;
var<private> invocation: u32;
var<private> group_id: vec3u;
fn enter_group(slot: u32, index: u32) {
  let linear = args.first_group + slot;
  let row = linear / args.groups_x;
  group_id = vec3u(linear % args.groups_x, row % args.groups_y, row / args.groups_y);
  group_slot = slot;
  invocation = index;
}

// Which of this invocation's work-items is running.
var<private> item: u32;

var<private> local_id: vec3u;
var<private> global_id: vec3u;
fn enter_item(linear: u32) {
  let row = linear / GROUP_SIZE.x;
  local_id = vec3u(linear % GROUP_SIZE.x, row % GROUP_SIZE.y, row / GROUP_SIZE.y);
  global_id = group_id * GROUP_SIZE + local_id;
}

// WGSL knows that the result is the same for the whole group, so barriers may depend on it.
var<workgroup> ballot: atomic<u32>;
var<workgroup> ballot_result: u32;
fn any_in_group(vote: bool) -> bool {
  if vote { atomicStore(&ballot, 1u); }
  workgroupBarrier();
  if invocation == 0u { ballot_result = atomicExchange(&ballot, 0u); }
  return workgroupUniformLoad(&ballot_result) != 0u;
}

fn report(code: u32) {
  if atomicLoad(&fault) == 0u { atomicMax(&fault, code); }
}

// Counts an iteration. Once any invocation has reported a fault, the others soon stop too.
var<private> iterations: u32;
fn is_runaway(code: u32, cost: u32) -> bool {
  if iterations % 4096u < cost && atomicLoad(&fault) != 0u { iterations = ITERATION_LIMIT; }
  if iterations >= ITERATION_LIMIT {
    report(code);
    return true;
  }
  iterations += cost;
  return false;
}
