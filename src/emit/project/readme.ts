// Writes a project's README. It holds identifiers only, and never a user's own text.

import type { Module } from "../../ir/module.ts";
import { backEndOf } from "../back-end.ts";
import type { Argument, Interface } from "../host/interface.ts";
import type { SampleFiles } from "../sample.ts";
import { describeArgument } from "./header.ts";

/** Arguments that show the form, for a project without sample data. */
function placeholder(arg: Argument): string {
  if (arg.kind === "scalar") {
    return `${arg.identifier}=VALUE`;
  }
  const sizes = arg.extents.map((extent) => extent.toUpperCase()).join(",");
  return arg.isOutput
    ? `'--output_extents=${arg.identifier}:[${sizes}]'`
    : `${arg.identifier}=${arg.identifier}.npy`;
}

const DEVICE_NOTES = `It takes the first GPU that it finds; \`./pipeline --list_devices\` shows the others.
\`make resources\` builds the kernels alone, and prints what each of them uses.
\`make EMBED=1\` builds the kernels into the program.`;

function choiceNotes({ choices }: Module): string {
  const notes = [
    choices.gpuRatio &&
      "With `--gpu_ratio=K` the GPU takes K eighths of the rows, and the CPU the rest at the same time.",
    choices.usesLocal &&
      "`--variant=local` and `--variant=nolocal` pick the version of each stencil kernel.",
  ].filter((note) => note !== undefined);
  const tuning =
    "`make tune` times the choices, and saves the fastest in `tuning.txt`, which `./pipeline` reads.";
  return notes.length > 0 ? `\n${[...notes, tuning].join("\n")}\n` : "";
}

export function readmeText(module: Module, api: Interface, sample?: SampleFiles): string {
  const backEnd = backEndOf(module);
  const outputs = api.buffers.filter((named) => named.isOutput);
  const words = [
    ...(sample?.inputs ?? api.args.map(placeholder)),
    ...outputs.map(({ identifier }) => `${identifier}=${identifier}.npy`),
  ];
  const simpleArguments = api.args.flatMap((arg) =>
    arg.kind === "scalar" ? [arg.identifier] : [arg.pointer, ...arg.extents],
  );
  const kernelsRow = backEnd
    ? `| \`${backEnd.kernelFile}\` | The kernels. They are read at run time, so an edit needs no rebuild. |\n`
    : "";
  return `# ${api.name}

A Halide pipeline as ${backEnd ? `C and ${backEnd.title}` : "plain C"}, made by Offload Explorer.

\`\`\`sh
make${sample ? "\nmake check    # compares the results for the sample data with the CPU reference" : ""}
./pipeline ${words.join(" ")}
\`\`\`

${backEnd ? `${backEnd.notes}\n${DEVICE_NOTES}` : "It needs a C99 compiler and pthreads."}
Add \`--benchmarks=all\` to time it, or \`--profile\` to see builds, copies and kernels apart.
Files may be \`.npy\`, PGM, PPM or, with libpng, PNG. See \`./pipeline --help\`.
${choiceNotes(module)}
| Argument | What it is |
|---|---|
${api.args.map((arg) => `| \`${arg.identifier}\` | ${describeArgument(arg)} |`).join("\n")}

| File | What it holds |
|---|---|
| \`host.c\` | The host program. |
${kernelsRow}| \`${api.name}.h\` | The entry points, for C and C++. |
| \`runtime/\` | The library, the same for every pipeline. Start at \`offload.h\`. Every call needs \`core_*.c\`, and each other file adds one feature. |
| \`runtime/tools/\`, \`signature.c\` | The command-line program. |

## In your own program

\`\`\`c
#include "${api.name}.h"

offload_context *context = offload_create_context();  // Keep it for all calls.
if (${api.simpleName}(context, ${simpleArguments.join(", ")}) != OFFLOAD_OK) {
  fprintf(stderr, "%s\\n", offload_error(context));
}
offload_destroy_context(context);
\`\`\`

\`\`\`sh
cc -O3${module.strictFloat ? " -ffp-contract=off" : ""} -pthread your_program.c host.c runtime/*.c${backEnd ? ` ${backEnd.linkFlags}` : ""} -lm
\`\`\`
`;
}
