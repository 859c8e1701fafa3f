/* Brings a donor's types and constants into the module, without their decorations. Every type
 * comes out plain, or as a Function pointer to a plain one: long and unsized arrays get a short
 * length, and specialization constants their defaults. */
#pragma once

#include "mutator/edit/clone.h"
#include "mutator/steps/step.h"

/* The plain_size of its counterpart, or for a pointer the pointee's; 0 if it can have none. */
uint32_t imported_size(const struct step_context *cx, const struct inst *type);

/* These need a type whose imported_size is not 0. `globals` remembers the counterparts. */
struct inst *import_type(struct cloner *globals, struct inst *type);
/* What has no known value, such as OpUndef, gets any. */
struct inst *import_constant(struct step_context *cx, struct cloner *globals, struct inst *value);

/* Like pick_constant, but an aggregate is not all zero. */
struct inst *pick_filled_constant(struct step_context *cx, struct inst *type);
