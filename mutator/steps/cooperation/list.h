/* This folder's part of mutator/steps/list.h. */
STEP("cooperation", "add-atomics", step_add_atomics)
STEP("cooperation", "add-shared-memory", step_add_shared_memory)
STEP("cooperation", "add-subgroup-operation", step_add_subgroup_operation)
