/* What steps need of a compute shader: its built-in inputs, and shared memory. */
#pragma once

#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

/* The module's only entry point, if that is a compute shader. With several, or with exports, a
 * function might run in another stage or in a workgroup of another size. */
struct inst *workgroup_entry_point(const struct module *module);

/* The invocations in that shader's workgroup; 0 if there is none, or its size may be specialized.
 */
uint32_t workgroup_fixed_size(struct module *module);
/* Whether that much more shared memory fits. It reads the declarations, so ask it last. */
bool workgroup_has_room_for(const struct step_context *cx, uint64_t bytes);
bool workgroup_may_load_built_in(const struct step_context *cx, SpvBuiltIn built_in);
/* For a step that has been told so, however long it has since made the interface. */
struct inst *workgroup_load_built_in(struct builder *b, SpvBuiltIn built_in);

/* These two return NULL, with nothing changed, or else build at the cursor. */

/* Loads a built-in input that is a 32-bit integer. */
struct inst *workgroup_try_built_in(struct step_context *cx, struct builder *b,
                                    SpvBuiltIn built_in);
/* A pointer to new shared memory of a plain type, which no other invocation touches. */
struct inst *workgroup_try_slot(struct step_context *cx, struct builder *b, struct inst *type);
