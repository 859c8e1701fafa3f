/* The end of an instruction that only passed a value on. */
#pragma once

#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

/* Replaces `site` by `value` and removes it, if that is valid. `value` may be NULL. */
bool stand_in_for(struct module *module, struct inst *site, struct inst *value);
