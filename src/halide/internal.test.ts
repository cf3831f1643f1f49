import { expect, test } from "vitest";
import { printedBy } from "./testing/run.ts";

test.each([
  [
    "the helpers of Halide::Internal",
    `Var x; Expr one = Internal::make_one(Float(32));
     std::cout << is_const_one(one) << is_const_zero(one) << is_const(x) << is_const(one, 1)
               << Internal::widening_add(Internal::make_const(UInt(8), 3), 1).type()
               << (Internal::unique_name('f') != Internal::unique_name("f"));`,
    "1001uint161",
  ],
  [
    "an overload for an internal type, beside the one that is called",
    `struct Typed : Func {
       explicit Typed(Internal::Function f) : Func(f) {}
       explicit Typed(const std::string &name) : Func(name) {}
     };
     std::cout << Typed("mine").name();`,
    "mine",
  ],
  [
    "a function of Halide's as a pointer",
    "Expr (*root)(Expr) = Halide::sqrt; std::cout << evaluate<float>(root(9));",
    "3",
  ],
  [
    "the C names of the runtime",
    `const auto *device = get_device_interface_for_device_api(DeviceAPI::OpenCL);
     int major, minor;
     std::cout << (device->compute_capability(nullptr, &major, &minor) == halide_error_code_success)
               << major << minor << halide_type_t(halide_type_uint, 16)
               << get_jit_target_from_environment().has_feature(halide_target_feature_opencl);`,
    "112uint161",
  ],
])("a program may use %s", async (_, source, printed) => {
  expect(await printedBy(source, { language: "cpp" })).toBe(printed);
});
