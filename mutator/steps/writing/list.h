/* This folder's part of mutator/steps/list.h. */
STEP("computations", "add-computation", step_add_computation)
STEP("computations", "add-variables", step_add_variables)
STEP("computations", "add-dot-product", step_add_dot_product)
