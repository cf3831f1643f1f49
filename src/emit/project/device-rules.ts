// The parts of a Makefile that depend on the kind of device.

export interface MakeParts {
  /** Lines that set the variable which `libraries` names. */
  readonly settings: string;
  readonly libraries: string;
  /** The rules behind `make resources`. */
  readonly resources: string;
}

function toolRule(device: string): string {
  return `build_kernels: $(addprefix runtime/tools/,${device}_build_kernels.o ${device}_flags.o process.o) $(RUNTIME)
\t$(LINK)
`;
}

export const OPENCL_MAKE: MakeParts = {
  settings: `ifeq ($(shell uname -s),Darwin)
OPENCL_LIBS ?= -framework OpenCL
else
OPENCL_LIBS ?= -lOpenCL
endif
`,
  libraries: "OPENCL_LIBS",
  resources: `# Builds the kernels alone, and prints the driver's log and what each kernel uses.
resources: build_kernels
\tCUDA_CACHE_DISABLE=1 ./build_kernels kernels.cl $(ARGS)

${toolRule("opencl")}`,
};

export const CUDA_MAKE: MakeParts = {
  settings: `# The driver is loaded at run time.
ifneq ($(OS),Windows_NT)
LOADER_LIBS ?= -ldl
endif
`,
  libraries: "LOADER_LIBS",
  resources: `# Assembles the kernels alone, and prints each one's registers, spills and shared memory. With ptxas
# that needs no GPU, and ARCH says which to assemble for. Without ptxas, the driver does it.
PTXAS ?= $(shell command -v ptxas)
ARCH ?= sm_75
ifneq ($(PTXAS),)
resources:
\t"$(PTXAS)" -v -arch=$(ARCH) $(ARGS) kernels.ptx -o /dev/null
else
resources: build_kernels
\tCUDA_CACHE_DISABLE=1 ./build_kernels kernels.ptx $(ARGS)
endif

${toolRule("cuda")}`,
};
