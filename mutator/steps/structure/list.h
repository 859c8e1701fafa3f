/* This folder's part of mutator/steps/list.h. */
STEP("structure", "restructure-function", step_restructure_function)
