/* What steps need of a compute shader: its built-in inputs, and shared memory. */
#pragma once

#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

/* The module's only entry point, if that is a compute shader. With several, or with exports, a
 * function might run in another stage or in a workgroup of another size. */
struct inst *workgroup_entry_point(const struct module *module);

/* These two return NULL, with nothing changed, or else build at the cursor. */

/* Loads a built-in input that is a 32-bit integer. */
struct inst *workgroup_try_built_in(struct step_context *cx, struct builder *b,
                                    SpvBuiltIn built_in);
/* A pointer to new shared memory of a plain type, which no other invocation touches. */
struct inst *workgroup_try_slot(struct step_context *cx, struct builder *b, struct inst *type);
