/* The first half of the checker: the module's lists, words, uses and counts agree. */
#pragma once

#include "mutator/ir/module.h"

bool check_lists(struct module *module, struct problem *problem);
