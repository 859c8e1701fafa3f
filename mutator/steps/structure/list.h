/* This folder's part of mutator/steps/list.h. */
STEP("structure", "restructure-function", step_restructure_function)
STEP("structure", "add-control-flow-graph", step_add_control_flow_graph)
