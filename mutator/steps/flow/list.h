/* This folder's part of mutator/steps/list.h. */
STEP("flow", "add-branch", step_add_branch)
STEP("flow", "add-switch", step_add_switch)
STEP("flow", "add-loop", step_add_loop)
STEP("flow", "add-array-loops", step_add_array_loops)
STEP("flow", "add-function", step_add_function)
STEP("flow", "add-register-pressure", step_add_register_pressure)
