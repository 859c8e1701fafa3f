/* A wrapper is a void function that holds nothing but a terminator which never returns. */
#pragma once

#include "mutator/ir/module.h"

static inline bool inst_terminates_early(const struct inst *inst)
{
    return inst->op == SpvOpKill || inst->op == SpvOpTerminateInvocation ||
           inst->op == SpvOpUnreachable;
}

/* SpvOpNop if it is no wrapper. */
static inline SpvOp wrapped_terminator(const struct inst *definition)
{
    bool is_wrapper = definition->op == SpvOpFunction && definition->type->op == SpvOpTypeVoid &&
                      definition->next->op == SpvOpLabel &&
                      inst_terminates_early(definition->next->next);
    return is_wrapper ? definition->next->next->op : SpvOpNop;
}
