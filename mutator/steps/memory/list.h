/* This folder's part of mutator/steps/list.h. */
STEP("memory", "copy-memory", step_copy_memory)
STEP("memory", "route-through-variable", step_route_through_variable)
STEP("memory", "store-in-dead-block", step_store_in_dead_block)
STEP("memory", "toggle-access-chain", step_toggle_access_chain)
