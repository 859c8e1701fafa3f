/* This folder's part of mutator/steps/list.h. */
STEP("hints", "add-no-contraction", step_add_no_contraction)
STEP("hints", "set-branch-weights", step_set_branch_weights)
STEP("hints", "set-function-control", step_set_function_control)
STEP("hints", "set-loop-control", step_set_loop_control)
STEP("hints", "set-memory-operands", step_set_memory_operands)
STEP("hints", "set-selection-control", step_set_selection_control)
