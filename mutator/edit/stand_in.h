/* The end of an instruction that only passed a value on. */
#pragma once

#include "mutator/ir/module.h"

/* Gives an equal `value` the uses of `old`, which is about to go, and its place among synonyms.
 * `value` must run exactly when `old` did. */
void value_hand_over(struct module *module, struct inst *old, struct inst *value);
/* The same for an earlier value, which gets that place only if it is equal wherever it runs. */
void value_give_way(struct module *module, struct inst *old, struct inst *value);
/* Replaces `site` by `value`, or by its own original, and removes it, if that is valid. `value` may
 * be NULL. */
bool stand_in_for(struct module *module, struct inst *site, struct inst *value);
