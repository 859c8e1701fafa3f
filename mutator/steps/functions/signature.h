/* Changes the parameters of a function together with the arguments of all its calls. */
#pragma once

#include "mutator/steps/step.h"

enum {
    SIGNATURE_MOST_CALLS = 16,
    SIGNATURE_MOST_PARAMETERS = 32
};

/* Parameters count from 1, like the operands of a call and of a function type. */
struct signature {
    struct function *function;
    uint32_t parameter_count, call_count;
    struct inst *calls[SIGNATURE_MOST_CALLS];
};

/* Whether steps find it again by its name, and so rely on its signature and meaning. */
bool function_is_reserved(const struct function *function);
/* Whether it has no decoration but RelaxedPrecision. */
bool is_at_most_relaxed(const struct inst *inst);

/* False unless all the callers are known and may change. It edits nothing. */
bool signature_open(struct signature *signature, const struct inst *definition);
struct inst *signature_parameter(const struct signature *signature, uint32_t index);
/* Asks the budget for `each` at every call and once in the function, and for a new type. */
bool signature_may_grow(struct step_context *cx, const struct signature *signature,
                        struct growth each);
/* Whether a value made at builder_at_entry can stand for the parameter. */
bool signature_can_replace(const struct signature *signature, uint32_t index);
struct builder builder_at_entry(const struct function *function);

/* `arguments` has one for each call. */
struct inst *signature_insert(struct signature *signature, uint32_t index, struct inst *type,
                              struct inst *const *arguments);
/* For a parameter that is unused. */
void signature_remove(struct signature *signature, uint32_t index);
/* Removes a parameter, and gives `value` its uses, precision and facts. */
void signature_replace(struct signature *signature, uint32_t index, struct inst *value);
/* Gives the function the type that its parameters now have. */
void signature_close(const struct signature *signature);
