/* Variables that only an interface or a pipeline layout knows of. */
#pragma once

#include "mutator/steps/lowerings/helper.h"

/* Only what has this name may be removed again: a pipeline may rely on the module's own. */
#define UNUSED_NAME GENERATED_PREFIX "unused"

bool interface_may_grow(const struct step_context *cx, const struct inst *entry);
/* Whether it is a global variable that any entry point may list, from SPIR-V 1.4. */
bool interface_always_takes(const struct inst *inst);

/* A scalar or vector of 32-bit floats. */
struct inst *unused_pick_type(struct step_context *cx);
void unused_mark(struct module *module, struct inst *inst);
struct inst *unused_variable(struct module *module, SpvStorageClass storage, struct inst *type);

bool site_is_entry_point(const struct inst *inst);
