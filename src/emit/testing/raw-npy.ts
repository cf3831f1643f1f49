// .npy files as other programs write them, sound or not.

export function rawNpy({
  version = 1,
  type = "|u1",
  order = "False",
  shape = "(2, 3)",
  data = Uint8Array.of(0, 1, 2, 3, 4, 5),
} = {}) {
  const lengthBytes = version === 1 ? 2 : 4;
  const fields = `{'descr': '${type}', 'fortran_order': ${order}, 'shape': ${shape}, }`;
  const header = `${fields.padEnd(128 - "?NUMPY??".length - lengthBytes - 1)}\n`;
  const length = [header.length, 0, 0, 0].slice(0, lengthBytes);
  return Uint8Array.of(
    0x93,
    ...Buffer.from("NUMPY"),
    version,
    0,
    ...length,
    ...Buffer.from(header),
    ...data,
  );
}
