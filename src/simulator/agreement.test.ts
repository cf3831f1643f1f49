import { testAgreementWithPocl } from "../opencl/testing/agreement.ts";
import { Simulator } from "./simulator.ts";

testAgreementWithPocl(async (program) => new Simulator(program));
