// Access to one address space, whose name takes the place of the capitals.

// The byte at the address is the lowest of the result.
fn load_part_SPACE(address: u32) -> u32 {
  return load_SPACE(address) >> (address % 4u * 8u);
}

fn load_pair_SPACE(address: u32) -> vec2u {
  return vec2u(load_SPACE(address), load_SPACE(address + 4u));
}

fn store_pair_SPACE(address: u32, value: vec2u) {
  store_SPACE(address, value.x);
  store_SPACE(address + 4u, value.y);
}
