#include "mutator/edit/calls.h"
#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

/* Operand i of the call belongs to the i-th parameter. */
static bool can_pass_arguments(const struct inst *call, const struct block *signature)
{
    if (call->word_count != signature->size)
        return false;
    const struct inst *parameter = signature->label->next;
    for (uint32_t i = 1; i < call->word_count; i++, parameter = parameter->next) {
        const struct inst *argument = operand(call, i);
        if (parameter->op != SpvOpFunctionParameter || parameter->type != argument->type ||
            parameter->flags & (INST_DECORATED | INST_PINNED) || parameter->typed_count ||
            !value_is_plain(argument) || !uses_accept(parameter, argument))
            return false;
    }
    return true;
}

static bool can_move_body(const struct inst *call, const struct block *body)
{
    if (!body || block_next(body) || body->label->uses || body->label->flags & INST_PINNED)
        return false;
    foreach_inst (inst, body)
        if (inst != body->label && inst != body->last && !inst_is_insertion_point(inst))
            return false;
    return call_can_take_result(call, body->last);
}

static bool absorb_function(struct step_context *cx, struct inst *site)
{
    const struct inst *definition = operand(site, 0);
    if (definition->op != SpvOpFunction || definition->uses->next || site->flags & INST_PINNED)
        return false;
    struct function *callee = definition->block->function;
    struct block *body = function_entry(callee);
    if (callee == site->block->function || callee->opaque || function_is_external(callee) ||
        !can_pass_arguments(site, &callee->signature) || !can_move_body(site, body))
        return false;

    struct inst *parameter = definition->next;
    for (uint32_t i = 1; i < site->word_count; i++, parameter = parameter->next) {
        if (parameter->synonyms)
            facts_record_equal(cx->module, operand(site, i), parameter);
        inst_replace_uses(parameter, operand(site, i));
    }
    struct inst *result = returned_value(body->last);
    while (body->label->next != body->last)
        inst_move_after(body->label->next, site->prev);
    call_replace_by_result(cx->module, site, result);
    remove_function(callee);
    return true;
}

const struct step step_absorb_function = {
    .summary = "Moves a function of one block, with no variables, to its only call.",
    .effect = EFFECT_SHRINKS,
    .weight = 6,
    .sites = site_is_call,
    .apply = absorb_function,
};
