import { afterAll } from "vitest";
import { testAgreementWithPocl } from "../opencl/testing/agreement.ts";
import { nodeWebGpu } from "./testing/node-gpu.ts";

const gpu = nodeWebGpu();
afterAll(() => gpu.dispose());

testAgreementWithPocl((program) => gpu.open(program));
