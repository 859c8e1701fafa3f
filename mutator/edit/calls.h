/* The end of a call whose callee's code now runs right before it. */
#pragma once

#include "mutator/ir/inst.h"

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
