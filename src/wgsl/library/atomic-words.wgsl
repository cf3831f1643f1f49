// An address space of atomic words.

fn load_SPACE(address: u32) -> u32 {
  return atomicLoad(&WORD);
}

fn store_SPACE(address: u32, value: u32) {
  atomicStore(&WORD, value);
}

// Other work-items may be storing to the rest of the word, or the same value to this part.
fn store_part_SPACE(address: u32, value: u32, mask: u32) {
  let shift = address % 4u * 8u;
  atomicAnd(&WORD, ~((~value & mask) << shift));
  atomicOr(&WORD, (value & mask) << shift);
}

fn atomic_add_SPACE(address: u32, value: u32) -> u32 {
  return atomicAdd(&WORD, value);
}

fn atomic_sub_SPACE(address: u32, value: u32) -> u32 {
  return atomicSub(&WORD, value);
}

fn atomic_xchg_SPACE(address: u32, value: u32) -> u32 {
  return atomicExchange(&WORD, value);
}

fn atomic_min_SPACE(address: u32, value: u32) -> u32 {
  return atomicMin(&WORD, value);
}

fn atomic_max_SPACE(address: u32, value: u32) -> u32 {
  return atomicMax(&WORD, value);
}

fn atomic_and_SPACE(address: u32, value: u32) -> u32 {
  return atomicAnd(&WORD, value);
}

fn atomic_or_SPACE(address: u32, value: u32) -> u32 {
  return atomicOr(&WORD, value);
}

fn atomic_xor_SPACE(address: u32, value: u32) -> u32 {
  return atomicXor(&WORD, value);
}

// WGSL's exchange may fail for no reason, and OpenCL's may not.
fn atomic_cmpxchg_SPACE(address: u32, expected: u32, value: u32) -> u32 {
  loop {
    let attempt = atomicCompareExchangeWeak(&WORD, expected, value);
    if attempt.exchanged || attempt.old_value != expected { return attempt.old_value; }
  }
}

fn atomic_min_signed_SPACE(address: u32, value: u32) -> u32 {
  loop {
    let seen = load_SPACE(address);
    if i32(seen) <= i32(value) || atomic_cmpxchg_SPACE(address, seen, value) == seen { return seen; }
  }
}

fn atomic_max_signed_SPACE(address: u32, value: u32) -> u32 {
  loop {
    let seen = load_SPACE(address);
    if i32(seen) >= i32(value) || atomic_cmpxchg_SPACE(address, seen, value) == seen { return seen; }
  }
}
