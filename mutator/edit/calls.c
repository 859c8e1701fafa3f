#include "mutator/edit/calls.h"

#include "mutator/analysis/facts.h"
#include "mutator/ir/types.h"

bool call_matches_parameters(const struct inst *call, const struct function *callee)
{
    uint32_t count = 1;
    foreach_inst (parameter, &callee->signature) {
        if (parameter->op != SpvOpFunctionParameter)
            continue;
        if (count == call->word_count)
            return false;
        const struct inst *argument = operand(call, count++);
        if (argument->type != parameter->type || argument->op == SpvOpFunction ||
            (argument->block && argument->block->function == callee))
            return false;
    }
    return count == call->word_count;
}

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

struct inst *first_code_of(const struct block *block)
{
    struct inst *inst = block->label;
    while (inst != block->last && !inst_is_insertion_point(inst))
        inst = inst->next;
    return inst;
}

struct inst *find_void_type(const struct function *function)
{
    struct inst *type = function_definition(function)->type;
    const struct inst *entry_point = function->module->section_last[SECTION_ENTRY_POINTS];
    if (type->op != SpvOpTypeVoid && entry_point && entry_point->op == SpvOpEntryPoint)
        type = operand(entry_point, 1)->type;
    return type->op == SpvOpTypeVoid ? type : NULL;
}

void build_return(struct builder *b, struct inst *value)
{
    if (value)
        build(b, SpvOpReturnValue, NULL, ID(value));
    else
        build_args(b, SpvOpReturn, NULL, NO_ARGS);
}
