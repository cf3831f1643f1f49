// The names that generated code must not declare. One list serves C, C++ and OpenCL C, so that a
// value has the same name in the header, in host.c and in kernels.cl.

import { HELPER_NAME } from "./helpers.ts";

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

const KEYWORDS = words(`
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await
  co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype
  default defined delete do double dynamic_cast else enum explicit export extern false float for
  friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq
  private protected public register reinterpret_cast requires restrict return short signed sizeof
  static static_assert static_cast struct switch template this thread_local throw true try typedef
  typeid typename typeof typeof_unqual union unsigned using virtual void volatile while xor xor_eq
  kernel local global constant generic pipe read_only write_only read_write uniform vec_step complex
  imaginary kernel_exec`);

const MACROS = words(`
  NULL EOF NAN INFINITY MAXFLOAT HUGE BUFSIZ DOMAIN SING OVERFLOW UNDERFLOW TLOSS PLOSS TRY TRY_CL
  TRY_CU CUresult CUdevice CUdeviceptr CUcontext CUstream CUmodule CUfunction CUevent
  BIG_ENDIAN LITTLE_ENDIAN PDP_ENDIAN BYTE_ORDER NFDBITS WIN32 WIN64 WINNT NDEBUG LITTLE BIG
  errno stdin stdout stderr linux unix i386 sun assert offsetof math_errhandling
  EXIT_FAILURE EXIT_SUCCESS MB_CUR_MAX`);

/** A variable of one of these names would hide a function that generated code calls. */
const CALLED = words(`
  abs abs_diff barrier clamp clz mul24 popcount select min max printf isnan isinf isfinite main`);

const CALLED_MATH = words(`
  sqrt exp log pow sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh floor ceil rint
  trunc fma fabs fmin fmax`);

const RESERVED: ReadonlySet<string> = new Set([
  ...KEYWORDS,
  ...MACROS,
  ...CALLED,
  ...CALLED_MATH.flatMap((name) => [name, `${name}f`]),
]);

const RESERVED_FAMILY = new RegExp(
  [
    "^(u?(char|short|int|long)|float|double|half|bool|quad)(2|3|4|8|16)?$",
    "^(u?int(_least|_fast)?(8|16|32|64|ptr|max)|s?size|ptrdiff|wchar|char\\d+|float|double)_t$",
    "^(image\\w+|sampler|event|queue|ndrange|clk_event|reserve_id)_t$",
    "^(as|convert)_(u?(char|short|int|long)|float|double|half)",
    HELPER_NAME.source,
    "^(vload|vstore)\\d*$",
    "^atom(ic)?_(add|sub|min|max|and|or|xor|cmpxchg)$",
    "^get_(local|group)_id$",
    "^(cl_|cl[A-Z]|offload_|OFFLOAD_|CLK?_|CU(DA)?_|POCL_|LLVM_|FP_|SEEK_|HUGE_|MATH_|FD_|(PRI|SCN)[diouxX])",
    "^(M_(E|PI|LN|LOG|SQRT|[12]_)|(FLT|L?DBL|HALF)_|(L_|P_)(tmp|ct|cu))",
    "^(U?(INT\\w*|L?LONG|SHRT|S?CHAR)|S?SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC|RAND|TMP|FILENAME|FOPEN)_(MAX|MIN|BIT|C|WIDTH)$",
  ].join("|"),
);

export function isReserved(name: string): boolean {
  return RESERVED.has(name) || RESERVED_FAMILY.test(name);
}

const LIBRARY_MATH = words(`
  cbrt copysign drem erf erfc exp10 exp2 expm1 fdim finite fmod frexp gamma hypot ilogb j0 j1 jn
  ldexp lgamma llrint llround log10 log1p log2 logb lrint lround modf nan nearbyint nextafter
  nexttoward remainder remquo round scalb scalbln scalbn significand sincos tgamma y0 y1 yn cabs
  carg cexp cimag clog conj cpow creal csqrt`);

const LIBRARY = words(`
  abort accept access alarm alloca atexit atof atoi atol basename bcopy bind brk bsearch bzero calloc
  chdir chmod clearerr clock clone close connect creat crypt daemon difftime dirname div dup encrypt
  environ error exit fclose fcntl feof ferror fflush ffs fgetc fgets FILE fileno flock fopen fork
  fpclassify fprintf fputc fputs fread free freopen fscanf fseek fstat ftell fwrite getc getchar
  getenv getline getopt gets glob imaxabs index ioctl isalnum isalpha isdigit isgreater isless
  islower isnormal isspace isupper kill labs ldiv link listen llabs longjmp lseek malloc memchr
  memcmp memcpy memmove memset mkdir mktime mmap mount nice open pause perror poll putc putchar puts
  qsort raise rand random read readlink realloc reboot recv remove rename rewind rindex scanf send
  setbuf setjmp shutdown signal signbit signgam sleep snprintf socket splice sprintf srand sscanf
  stat std strcat strchr strcmp strcpy strcspn strdup strerror strlen strncmp strrchr strspn strstr
  strtod strtof strtol swab sync syscall sysconf syslog system tee time times tmpfile tolower toupper
  truncate ungetc unlink va_list vfprintf vsnprintf wait warn write aligned_alloc backtrace clock_gettime dlopen
  dlsym getpid popen realpath setenv strtok strtoll strtoul strtoull umask uname usleep vprintf`);

/** zlib's functions. libpng would call a pipeline of the same name in their place. */
const ZLIB_NAME = /^((de|in)flate([A-Z]\w*)?|(crc|adler)32(_z)?|(un)?compress2?)$/;

/** A header of one of these names would hide the system's, or clash in the project's folder. */
const HEADERS = words(`
  ctype endian features fenv inttypes limits locale malloc math memory offload png pthread sched stdarg
  stdbool stddef stdint stdio stdlib string strings threads unistd wchar aux con nul prn`);

/** What the files of ./pipeline declare, beside which a pipeline's functions are linked. */
const TOOLS = words(`
  adopt after allocate allocate_host allocate_samples argument argument_kind BUFFER_INPUT BUFFER_OUTPUT
  call_and_wait check_outputs choices close_written_file copy_elements device_flags_help
  element_at element_count EXIT_REFUSED EXIT_USAGE fetch_outputs fill_random finish make_choices
  NO_RETURN options parse_command_line parse_count parse_device_flag parse_gpu_ratio parse_list
  parse_variant picture pipeline_argument_count pipeline_arguments pipeline_call
  pipeline_constrain_extents pipeline_lay_out pipeline_name print_profiles quit quit_on_failure
  read_buffer read_npy read_png read_pnm read_text row_bytes scalar SCALAR_INPUT the_context time_calls
  timing tune open_file pipeline_has_variants pipeline_is_hybrid FOR_EACH_ARGUMENT NOT_CHOSEN
  write_buffer write_npy write_png write_pnm`);

const LIBRARY_NAMES: ReadonlySet<string> = new Set([
  ...[...LIBRARY_MATH, ...CALLED_MATH].flatMap((name) => [name, `${name}f`, `${name}l`]),
  ...LIBRARY,
  ...HEADERS,
  ...TOOLS,
]);

/** A local variable may hide these harmlessly, but nothing at file scope may have their names. */
export function isLibraryName(name: string): boolean {
  return (
    LIBRARY_NAMES.has(name) ||
    ZLIB_NAME.test(name) ||
    /^pthread_|^png_(create|destroy|get|init|read|set|write)_|_t$/.test(name)
  );
}
