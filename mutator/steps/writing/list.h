/* clang-format off */
STEP("computations", "add-computation", step_add_computation)
STEP("computations", "add-variables", step_add_variables)
