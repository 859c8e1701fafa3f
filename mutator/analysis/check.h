/* The checker: after check_lists, compares every cached analysis with a fresh one, and checks
 * what SPIR-V asks of definitions, phis and block order. It leaves all caches as they were. */
#pragma once

#include "mutator/ir/module.h"

bool check_module(struct module *module, struct problem *problem);
/* Only the rules of definitions, phis and block order, for one function that is not frozen. It
 * makes the dominator tree afresh. */
bool check_blocks(struct function *function, struct problem *problem);
