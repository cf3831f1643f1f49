// An address space of plain words. Only private memory stores to parts of these.

fn load_SPACE(address: u32) -> u32 {
  return WORD;
}

fn store_SPACE(address: u32, value: u32) {
  WORD = value;
}

fn store_part_SPACE(address: u32, value: u32, mask: u32) {
  let shift = address % 4u * 8u;
  WORD = (WORD & ~(mask << shift)) | ((value & mask) << shift);
}
