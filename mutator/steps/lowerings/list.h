/* This folder's part of mutator/steps/list.h. */
STEP("lowerings", "lower-array-write", step_lower_array_write)
STEP("lowerings", "lower-byte-swap", step_lower_byte_swap)
STEP("lowerings", "lower-funnel-shift", step_lower_funnel_shift)
STEP("lowerings", "lower-multiplication", step_lower_multiplication)
STEP("lowerings", "route-through-memory-loop", step_route_through_memory_loop)
STEP("shrink", "remove-idle-call", step_remove_idle_call)
