import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { frontendFor } from "../frontend/testing/capture.ts";
import { listingText } from "../ir/listing.ts";
import { prepareDownload } from "./download.ts";
import { explore } from "./explore.ts";

const frontend = await frontendFor("cpp");

function workspace(schedule: string) {
  const source = `Var x("x"), xi("xi");
    Func out("out");
    out(x) = x * 3;
    Target target = get_target_from_environment();
    std::cout << "once";
    ${schedule}`;
  return { language: "cpp", source, target: "cuda" } as const;
}

const FOR_OPENCL = "if (target.has_feature(Target::OpenCL)) out.gpu_tile(x, xi, 16);";
const FOR_CUDA = "if (target.has_feature(Target::CUDA)) out.gpu_tile(x, xi, 32);";

test.each([
  ["its own schedule", `${FOR_OPENCL} else ${FOR_CUDA}`, ".reqntid 32", []],
  ["OpenCL's schedule if it has none", FOR_OPENCL, ".reqntid 16", ["opencl-schedule"]],
  ["no schedule if there is none", "", "there are no kernels", []],
])("CUDA gets %s, on the page and in the zip", (_, schedule, words, codes) => {
  const { generated, diagnostics, console } = explore(workspace(schedule), frontend, () => {});
  expect(listingText(generated.ptx)).toContain(words);
  expect(diagnostics.map(({ code }) => code)).toEqual(codes);
  expect(console).toEqual([{ stream: "stdout", text: "once" }]);

  const edited = { ...workspace(schedule), kernels: "// OpenCL C" };
  const files = unzipSync(prepareDownload(edited, frontend).file.zip);
  expect(strFromU8(files["kernels.ptx"])).toBe(listingText(generated.ptx));
  expect(strFromU8(files["host.c"])).toBe(listingText(generated.host));
});

test("the PTX is linked to the source, and has an OpenCL form beside it", () => {
  const { generated } = explore(workspace(FOR_CUDA), frontend, () => {});
  const linesOf = (opcode) =>
    generated.links.ptx[generated.ptx.findIndex(({ text }) => text.includes(opcode))].anchors.map(
      ({ start }) => start.line,
    );
  expect(linesOf("st.global")).toContain(3);
  expect(linesOf("%tid.x")).toContain(6);
  expect(listingText(generated.kernels)).toContain("reqd_work_group_size(32, 1, 1)");
});
