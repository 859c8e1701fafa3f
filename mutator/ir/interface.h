/* Entry points, and the global variables that they list. */
#pragma once

#include "mutator/ir/module.h"

/* NULL if there are several, or exports: a function might then run in another stage. */
struct inst *module_only_entry_point(const struct module *module);

void interface_append(struct module *module, struct inst *entry, struct inst *variable);
/* Whether the lists are short enough to search or extend in one step. */
bool interfaces_are_short(const struct module *module);
/* Whether code of any entry point may use the global variable, as far as its list goes. */
bool interfaces_allow(const struct module *module, const struct inst *variable);
/* Lists it wherever that is missing. */
void interfaces_add(struct module *module, struct inst *variable);
/* Whether nothing uses it but these lists. */
bool is_only_in_interfaces(const struct inst *inst);
/* For such a variable. */
void interfaces_remove(struct module *module, const struct inst *variable);
