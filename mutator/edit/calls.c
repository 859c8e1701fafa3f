#include "mutator/edit/calls.h"

#include "mutator/ir/types.h"

bool call_can_take_result(const struct inst *call, const struct inst *exit)
{
    if (exit->op == SpvOpReturnValue)
        return type_is_plain(call->type) && operand(exit, 0)->type == call->type;
    return exit->op == SpvOpReturn && inst_is_unused(call);
}

void call_replace_by_result(struct module *module, struct inst *call, struct inst *result)
{
    if (result)
        inst_rewrite(module, call, SpvOpCopyObject, ARGS(ID(result)));
    else
        inst_remove(module, call);
}
