// What a Buffer says of its device copy. The data itself is always in host memory, so this keeps
// only the flags that Halide's own tests ask about.

export class Residence {
  hasDeviceAllocation = false;
  isHostDirty = false;
  isDeviceDirty = false;

  copyToDevice(): void {
    this.hasDeviceAllocation = true;
    this.isHostDirty = false;
  }

  computeOnDevice(): void {
    this.copyToDevice();
    this.isDeviceDirty = true;
  }

  copyToHost(): void {
    this.isDeviceDirty = false;
  }

  freeDevice(): void {
    this.hasDeviceAllocation = false;
    this.isDeviceDirty = false;
  }
}
