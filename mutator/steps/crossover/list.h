/* This folder's part of mutator/steps/list.h. */
STEP("crossover", "splice-computation", step_splice_computation)
STEP("crossover", "splice-function", step_splice_function)
STEP("crossover", "splice-loop", step_splice_loop)
