/* What the steps share that move code and values across a call. */
#pragma once

#include "mutator/ir/builder.h"

/* Whether it has one argument of the right type for each parameter, and none of the callee's own.
 */
bool call_matches_parameters(const struct inst *call, const struct function *callee);

/* Whether `exit`, a terminator of the callee, is a return that gives what the call's uses need. */
bool call_can_take_result(const struct inst *call, const struct inst *exit);

/* Turns the call into a copy of `result`, which keeps its id, decorations and facts. With no
 * result, removes it. */
void call_replace_by_result(struct module *module, struct inst *call, struct inst *result);

/* NULL for a return without a value. */
static inline struct inst *returned_value(const struct inst *exit)
{
    return exit->op == SpvOpReturnValue ? operand(exit, 0) : NULL;
}

static inline bool inst_is_return(const struct inst *inst)
{
    return inst->op == SpvOpReturn || inst->op == SpvOpReturnValue;
}

/* The first instruction that code may go before. */
struct inst *first_code_of(const struct block *block);

/* A shrinking step may not raise the bound. This gives the next new instruction the id of one that
 * goes, and returns the bound, to be put back before a second is made. */
static inline uint32_t reuse_id_of(struct module *module, const struct inst *leaving)
{
    uint32_t bound = module->bound;
    module->bound = leaving->id;
    return bound;
}

/* The void type, if this function or the last entry point returns it. Otherwise NULL. */
struct inst *find_void_type(const struct function *function);

/* `value` is NULL in a void function. */
void build_return(struct builder *b, struct inst *value);
