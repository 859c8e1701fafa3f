#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"
#include "mutator/edit/clone.h"
#include "mutator/steps/functions/inlining.h"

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
    struct inlining survey;
    if (!inlining_survey(site, &survey) || !can_split_before(site) ||
        !may_grow_repeated(cx, site->block, survey.repeats, survey.growth))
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
            else if (inst_is_return(inst))
                build_args(&b, SpvOpUnreachable, NULL, NO_ARGS);
            else if (inst->op == SpvOpVariable)
                hoist_variable(&cloner, &before, inst);
            else
                clone_inst(&cloner, &b, inst);
        }
    }
    use_replace(&head->last->operands[0], function_entry(callee)->label->copy);
    struct inst *result = returned_value(survey.exit);
    result = result && result->copy ? result->copy : result;
    if (!tail->dead) /* a call that never runs may have arguments that the facts rule out */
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
