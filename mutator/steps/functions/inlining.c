#include "mutator/steps/functions/inlining.h"

#include "mutator/edit/calls.h"
#include "mutator/edit/clone.h"

/* A larger callee would cost that much to survey at each try, often only to be declined. */
enum {
    MOST_INSTRUCTIONS = 1024
};

/* A plain argument is copied, which carries its parameter's decorations; a pointer is passed on. */
static bool survey_parameters(const struct function *callee, struct inlining *survey)
{
    foreach_inst (parameter, &callee->signature) {
        if (parameter->op != SpvOpFunctionParameter)
            continue;
        if (parameter->flags & INST_PINNED ||
            (!type_is_plain(parameter->type) &&
             (!type_pointee(parameter->type) || parameter->flags & INST_DECORATED)))
            return false;
        survey->growth.words += clone_words(parameter) + 1;
        survey->growth.ids++;
    }
    return true;
}

static bool survey_terminator(const struct block *block, bool under_continue,
                              struct inlining *survey)
{
    SpvOp op = block->last->op;
    if (op == SpvOpBranch || op == SpvOpBranchConditional || op == SpvOpSwitch)
        return true;
    if (inst_is_return(block->last)) {
        if (!survey->exit && nest_of(block)->depth == 0 && block_is_reachable(block)) {
            survey->exit = block->last;
            return !block_merge(block);
        }
        if (!block->dead && block_is_reachable(block))
            return false;
    }
    return !under_continue; /* a continue construct has no other way out */
}

static bool survey_block(const struct block *block, struct inlining *survey)
{
    foreach_inst (inst, block) {
        /* Debug information describes the function that it is in. */
        if (inst->flags & INST_PINNED ||
            (op_shape(inst->op)->tail == TAIL_EXTENDED && !inst_is_glsl(inst)))
            return false;
        survey->growth.words += clone_words(inst) + (inst->op == SpvOpVariable ? 2 : 0);
        survey->growth.ids += inst->id != 0;
    }
    survey->growth.blocks++;
    if (nest_of(block)->depth > survey->growth.nesting)
        survey->growth.nesting = nest_of(block)->depth;
    if (block_runs_per_call(block) > survey->repeats)
        survey->repeats = block_runs_per_call(block);
    return true;
}

bool inlining_survey(const struct inst *call, struct inlining *survey)
{
    *survey = (struct inlining){.growth.blocks = 1, .repeats = 1};
    const struct inst *definition = operand(call, 0);
    if (definition->op != SpvOpFunction || call->flags & INST_PINNED)
        return false;
    const struct function *callee = definition->block->function;
    if (callee == call->block->function || callee->opaque ||
        !call_matches_parameters(call, callee) || !survey_parameters(callee, survey))
        return false;
    uint32_t size = 0;
    foreach_block (block, callee)
        if ((size += block->size) > MOST_INSTRUCTIONS)
            return false;
    foreach_block (block, callee)
        if (!survey_terminator(block, nest_of(call->block)->under_continue, survey) ||
            !survey_block(block, survey))
            return false;
    return survey->exit && call_can_take_result(call, survey->exit);
}
