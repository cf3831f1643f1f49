// The function that a kernel calls at a failed require. It depends on no pipeline, so it is written
// as PTX. core_cuda_kernel.c sets its two variables.

export const FAIL_REQUIRE = `.visible .global .u32 trap_on_failure = 1;
.visible .global .u64 failure_note[2];  // Its start and its end, in mapped host memory.

.func fail_require(.reg .b64 %message)
{
  .reg .pred %p;
  .reg .b32 %traps, %byte;
  .reg .b64 %from, %to, %end;

  // Only the first thread that fails goes on, so that messages do not mix.
  atom.global.exch.b32 %traps, [trap_on_failure], 0;
  setp.eq.u32       %p, %traps, 0;
  @%p ret;
  mov.u64           %from, %message;
  ld.global.u64     %to, [failure_note];
  ld.global.u64     %end, [failure_note+8];
$copy:
  ld.global.u8      %byte, [%from];
  setp.eq.u32       %p, %byte, 0;
  @%p bra           $copied;
  setp.eq.u64       %p, %to, %end;
  @%p bra           $copied;
  st.volatile.global.u8 [%to], %byte;
  add.u64           %from, %from, 1;
  add.u64           %to, %to, 1;
  bra               $copy;
$copied:
  membar.sys;
  trap;
}`;
