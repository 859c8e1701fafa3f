/* This folder's part of mutator/steps/list.h. */
STEP("settings", "change-inputs", step_change_inputs)
STEP("settings", "change-passes", step_change_passes)
STEP("settings", "change-validator-flags", step_change_validator_flags)
