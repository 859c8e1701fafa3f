#include "mutator/edit/calls.h"
#include "mutator/steps/functions/signature.h"

static bool has_unread_result(const struct function *function)
{
    struct signature signature;
    if (!signature_open(&signature, function_definition(function)))
        return false;
    for (uint32_t i = 0; i < signature.call_count; i++)
        if (!inst_is_unused(signature.calls[i]) || signature.calls[i]->synonyms)
            return false;
    return true;
}

/* No site lies in an unreachable block, so a merge instruction stands for its merge block. */
static bool is_end_or_merge(const struct inst *inst)
{
    return inst->op == SpvOpReturnValue || inst->op == SpvOpUnreachable ||
           inst->op == SpvOpSelectionMerge || inst->op == SpvOpLoopMerge;
}

static bool return_undef(struct step_context *cx, struct inst *site)
{
    struct block *block =
        site == block_merge(site->block) ? merge_block_of(site->block) : site->block;
    struct inst *end = block->last;
    struct inst *type = function_definition(block->function)->type;
    if (!type_is_plain(type) || block->function->opaque || nest_of(block)->under_continue)
        return false;
    bool never_runs = block->dead || !block_is_reachable(block);
    bool may_change = end->op == SpvOpReturnValue
                          ? original_of(operand(end, 0))->op != SpvOpUndef &&
                                (never_runs || has_unread_result(block->function))
                          : end->op == SpvOpUnreachable && never_runs;
    if (!may_change || !may_grow(cx, block, (struct growth){0}))
        return false;

    struct builder b = builder_before(end);
    inst_rewrite(cx->module, end, SpvOpReturnValue,
                 ARGS(ID(build_args(&b, SpvOpUndef, type, NO_ARGS))));
    return true;
}

const struct step step_return_undef = {
    .summary = "Returns OpUndef where no caller reads the result, or from code that never runs.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = is_end_or_merge,
    .apply = return_undef,
};
