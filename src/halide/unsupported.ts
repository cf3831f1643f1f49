// The parts of Halide that are refused, and why. A name is refused only where nothing else has it.

/** The name of a member starts with a dot. */
const REASONS: readonly (readonly [reason: string, names: string])[] = [
  [
    "extern stages call code that the generated project would not have",
    `.define_extern .extern_function_name .set_jit_externs ExternFuncArgument NameMangling
     JITExtern user_context_value`,
  ],
  ["there are no 16-bit floats", "float16_t bfloat16_t f16 bf16"],
  [
    "it reaches into Halide's own compiler",
    ".function .parameter .get_schedule .add_custom_lowering_pass .node_type .accept .as Parameter",
  ],
  [
    "it reaches into Halide's own runtime",
    `.set_custom_allocator .set_custom_do_par_for .set_custom_do_task .set_custom_trace
     .custom_malloc .custom_free .custom_do_par_for .custom_do_task .custom_trace
     .device_wrap_native .device_detach_native .trace_pipeline ParamMap compile_standalone_runtime
     halide_trace_event_t .device_interface`,
  ],
  ["call infer_input_bounds to learn the shapes of the inputs", ".make_bounds_query"],
  [
    "Halide's autoschedulers are not available, so write the schedule in the source",
    ".apply_autoscheduler .auto_schedule load_plugin MachineParams AutoschedulerParams",
  ],
  [
    "ask the Target itself, as in get_target().has_feature(...)",
    "target_arch_is target_bits target_has_feature target_natural_vector_size target_os_is",
  ],
  ["there is no automatic differentiation", "propagate_adjoints Derivative"],
];

export const UNSUPPORTED: ReadonlyMap<string, string> = new Map(
  REASONS.flatMap(([reason, names]) => names.split(/\s+/).map((name) => [name, reason] as const)),
);

/** The names in Halide::Internal that programs most often use. */
export const INTERNAL_NAMES: ReadonlySet<string> = new Set(
  `IRMutator IRVisitor IRGraphVisitor Stmt Function Call Variable Let Load Store For Ramp Broadcast
   as_const_int as_const_uint as_const_float can_prove simplify substitute JITSharedRuntime
   common_subexpression_elimination GpuObjectLifetimeTracker Allocate IfThenElse LetStmt Block
   ProducerConsumer Realize Provide IntImm FloatImm Cast Scope
   lossless_cast expr_uses_var ensure_no_file_exists assert_file_exists file_exists`.split(/\s+/),
);
