/* This folder's part of mutator/steps/list.h. */
STEP("declarations", "add-type", step_add_type)
STEP("declarations", "add-constant", step_add_constant)
STEP("declarations", "add-variable", step_add_variable)
