/* Calls to generated helper functions, of which a module holds one per recipe and signature.
 *
 * A helper is reused only if it equals a fresh one instruction for instruction. So neither its
 * name, which anyone may write, nor what other steps do to it can give a call another meaning. */
#pragma once

#include "mutator/steps/step.h"

enum {
    MOST_HELPER_PARAMETERS = 3
};

struct helper_recipe {
    const char *name;
    /* Writes the body, which calls nothing, from its first block to its return. */
    void (*write)(struct builder *b, struct inst *result_type, struct inst **parameters);
};

struct inst *helper_call(struct builder *b, const struct helper_recipe *recipe,
                         struct inst *result_type, struct args arguments);

static inline bool helper_takes_integers(const struct inst *type)
{
    return type_is_made_of((struct inst *)type, SpvOpTypeInt);
}
