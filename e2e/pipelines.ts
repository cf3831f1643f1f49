// Small sources that several tests paste.

export const INVERT = `ImageParam photo(UInt(8), 2, "photo");
Var x("x"), y("y"), xi("xi"), yi("yi");
Func inverted("inverted");
inverted(x, y) = 211 - photo(x, y);
inverted.gpu_tile(x, y, xi, yi, 8, 4);
`;
