/* This folder's part of mutator/steps/list.h. */
STEP("values", "add-synonym", step_add_synonym)
STEP("values", "bit-instruction-synonym", step_bit_instruction_synonym)
STEP("values", "compute-constant", step_compute_constant)
STEP("values", "invert-comparison", step_invert_comparison)
STEP("values", "phi-synonym", step_phi_synonym)
STEP("values", "replace-with-synonym", step_replace_with_synonym)
STEP("values", "swap-operands", step_swap_operands)
