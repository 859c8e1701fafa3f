/* This folder's part of mutator/steps/list.h. */
STEP("functions", "inline-call", step_inline_call)
STEP("functions", "outline-expression", step_outline_expression)
STEP("functions", "swap-functions", step_swap_functions)
STEP("functions", "swap-parameters", step_swap_parameters)
