/* This folder's part of mutator/steps/list.h. */
STEP("donation", "call-in-dead-block", step_call_in_dead_block)
STEP("donation", "call-livesafe-function", step_call_livesafe_function)
STEP("donation", "donate-dead-function", step_donate_dead_function)
STEP("donation", "donate-livesafe-function", step_donate_livesafe_function)
STEP("donation", "replace-irrelevant-value", step_replace_irrelevant_value)
STEP("shrink", "remove-idle-code", step_remove_idle_code)
STEP("shrink", "remove-spare-call", step_remove_spare_call)
