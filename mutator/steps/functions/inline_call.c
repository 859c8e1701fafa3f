#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"
#include "mutator/edit/clone.h"
#include "mutator/steps/step.h"

/* A larger callee would cost that much to survey at each try, often only to be declined. */
enum {
    MOST_INSTRUCTIONS = 1024
};

/* What a copy of the callee needs. */
struct survey {
    struct growth growth;
    double repeats;    /* how often its innermost loop may run */
    struct inst *exit; /* its only return */
};

/* A plain argument is copied, which carries its parameter's decorations; a pointer is passed on. */
static bool survey_parameters(const struct inst *call, const struct function *callee,
                              struct survey *survey)
{
    uint32_t count = 0;
    foreach_inst (parameter, &callee->signature) {
        if (parameter->op != SpvOpFunctionParameter)
            continue;
        if (++count == call->word_count || operand(call, count)->type != parameter->type ||
            parameter->flags & INST_PINNED)
            return false;
        if (!type_is_plain(parameter->type) &&
            (!type_pointee(parameter->type) || parameter->flags & INST_DECORATED))
            return false;
        survey->growth.words += clone_words(parameter) + 1;
        survey->growth.ids++;
    }
    return count + 1 == call->word_count;
}

static bool survey_block(const struct block *block, bool under_continue, struct survey *survey)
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

    SpvOp op = block->last->op;
    if (op != SpvOpReturn && op != SpvOpReturnValue) /* a continue construct has no other way out */
        return !under_continue || op == SpvOpBranch || op == SpvOpBranchConditional ||
               op == SpvOpSwitch;
    bool is_only = !survey->exit;
    survey->exit = block->last;
    return is_only && nest_of(block)->depth == 0 && block_is_reachable(block) &&
           !block_merge(block);
}

static bool can_inline(struct step_context *cx, const struct inst *call, struct survey *survey)
{
    const struct inst *definition = operand(call, 0);
    if (definition->op != SpvOpFunction || call->flags & INST_PINNED)
        return false;
    const struct function *callee = definition->block->function;
    if (callee == call->block->function || callee->opaque ||
        !survey_parameters(call, callee, survey))
        return false;
    uint32_t size = 0;
    foreach_block (block, callee)
        if ((size += block->size) > MOST_INSTRUCTIONS)
            return false;
    foreach_block (block, callee)
        if (!survey_block(block, nest_of(call->block)->under_continue, survey))
            return false;
    return survey->exit && call_can_take_result(call, survey->exit) && can_split_before(call) &&
           may_grow_repeated(cx, call->block, survey->repeats, survey->growth);
}

static void pass_arguments(struct cloner *cloner, struct builder *b, const struct inst *call)
{
    uint32_t index = 1;
    foreach_inst (parameter, operand(call, 0)->block) {
        if (parameter->op != SpvOpFunctionParameter)
            continue;
        struct inst *argument = operand(call, index++);
        if (type_is_plain(parameter->type)) {
            argument = build(b, SpvOpCopyObject, parameter->type, ID(argument));
            copy_decorations(b->module, parameter, argument);
        }
        clone_as(cloner, parameter, argument);
    }
}

/* The variable moves to the start of the caller, so its initializer becomes a store. */
static void hoist_variable(struct cloner *cloner, struct builder *b, struct inst *variable)
{
    struct inst *copy = build_local_variable(b, variable->type);
    copy_decorations(b->module, variable, copy);
    clone_as(cloner, variable, copy);
    if (variable->word_count > 1)
        build_store(b, copy, operand(variable, 1));
}

static bool inline_call(struct step_context *cx, struct inst *site)
{
    struct survey survey = {.growth.blocks = 1, .repeats = 1};
    if (!can_inline(cx, site, &survey))
        return false;

    struct block *head = split_before(site);
    struct block *tail = site->block;
    struct function *callee = operand(site, 0)->block->function;
    struct builder before = builder_before(head->last);
    struct builder b = before;
    struct cloner cloner = {.module = cx->module};
    pass_arguments(&cloner, &before, site);
    foreach_block (block, callee) {
        struct block *copy = build_block(&b);
        copy->dead = tail->dead || block->dead;
        copy->trips = block->trips;
        clone_as(&cloner, block->label, copy->label);
        for (struct inst *inst = block->label->next; inst; inst = inst_next_in_block(inst)) {
            if (inst == survey.exit)
                build(&b, SpvOpBranch, NULL, ID(tail->label));
            else if (inst->op == SpvOpVariable)
                hoist_variable(&cloner, &before, inst);
            else
                clone_inst(&cloner, &b, inst);
        }
    }
    use_replace(&head->last->operands[0], function_entry(callee)->label->copy);
    struct inst *result = returned_value(survey.exit);
    result = result && result->copy ? result->copy : result;
    clone_synonyms(&cloner);
    clone_finish(&cloner);

    call_replace_by_result(cx->module, site, result);
    region_edited(head, tail);
    return true;
}

const struct step step_inline_call = {
    .summary = "Replaces a call by a copy of a function that returns in one place.",
    .covers = "inline_function",
    .effect = EFFECT_GROWS,
    .weight = 8,
    .sites = site_is_call,
    .apply = inline_call,
};
