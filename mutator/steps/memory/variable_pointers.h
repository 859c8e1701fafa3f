/* Where a pointer may be computed, and not only derived from a variable. */
#pragma once

#include "mutator/steps/step.h"

/* The buffer or shared variable that it points into, if a variable pointer may point to the same
 * place; otherwise NULL. */
struct inst *variable_pointer_base(struct inst *pointer);
/* What a variable pointer of its storage class needs. */
struct requirement variable_pointer_requirement(const struct module *module,
                                                const struct inst *pointer);

/* The array that an access chain's last index chooses from, or NULL. */
struct inst *variable_pointer_array(const struct inst *chain);
/* What the type of a pointer to an element of that array must be for OpPtrAccessChain. NULL, with
 * nothing changed, if there is none. */
struct inst *variable_pointer_strided(struct module *module, struct inst *type,
                                      const struct inst *array);
