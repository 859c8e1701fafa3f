#include "mutator/edit/blocks.h"
#include "mutator/edit/calls.h"
#include "mutator/edit/remove.h"
#include "mutator/edit/stand_in.h"
#include "mutator/steps/functions/inlining.h"

/* Operand i of the call belongs to the i-th parameter. */
static bool can_pass_arguments(const struct inst *call, const struct block *signature)
{
    if (call->word_count != signature->size)
        return false;
    const struct inst *parameter = signature->label->next;
    for (uint32_t i = 1; i < call->word_count; i++, parameter = parameter->next) {
        const struct inst *argument = operand(call, i);
        if (parameter->flags & INST_DECORATED || parameter->typed_count ||
            (type_is_plain(argument->type) &&
             (!value_is_plain(argument) || !uses_accept(parameter, argument))))
            return false;
    }
    return true;
}

/* An initializer would have to become a store, which is larger. */
static bool can_dissolve(const struct block *entry)
{
    foreach_use (use, entry->label)
        if (use->user->op != SpvOpPhi || !block_next(entry))
            return false;
    foreach_inst (inst, entry)
        if (inst->op == SpvOpVariable ? inst->word_count > 1
                                      : inst_is_prologue(inst) && !inst_is_line(inst))
            return false;
    return !entry->label->typed_count;
}

/* A call that never runs may have arguments that the callee's facts rule out. */
static bool would_spread_false_facts(const struct inst *call, const struct function *callee)
{
    for (const struct inst *inst = function_definition(callee);
         call->block->dead && inst != callee->end; inst = inst->next)
        if (inst->synonyms)
            return true;
    return false;
}

static void move_variables(const struct block *entry, const struct function *caller)
{
    for (struct inst *inst = entry->label->next, *next; inst_is_prologue(inst); inst = next) {
        next = inst->next;
        if (inst->op == SpvOpVariable)
            inst_move_after(inst, function_entry(caller)->label);
    }
}

static void move_blocks(struct block *entry, struct inst *call, struct inst *exit)
{
    const struct function *callee = entry->function;
    struct module *module = callee->module;
    uint32_t bound = reuse_id_of(module, function_definition(callee));
    struct block *head = split_before(call);
    module->bound = bound;

    struct block *last = entry;
    for (struct block *block = entry, *next; block; last = block, block = next) {
        next = block_next(block);
        block->function = head->function;
        block->dominance = (struct dominance){0};
        block->nest = (struct nest){0};
        block->dead |= head->dead;
        if (block->last == exit)
            inst_rewrite(module, exit, SpvOpBranch, ARGS(ID(call->block->label)));
        else if (inst_is_return(block->last))
            inst_rewrite(module, block->last, SpvOpUnreachable, NO_ARGS);
    }
    inst_splice_after(entry->label, last->last, head->last);
    use_replace(&head->last->operands[0], entry->label);
    region_edited(head, call->block);
    join_blocks(head, entry);
}

static bool absorb_function(struct step_context *cx, struct inst *site)
{
    const struct inst *definition = operand(site, 0);
    struct inlining survey;
    if (definition->uses->next || !inlining_survey(site, &survey))
        return false;
    struct function *callee = definition->block->function;
    struct block *entry = function_entry(callee);
    if (function_is_external(callee) || definition->typed_count ||
        !can_pass_arguments(site, &callee->signature) || !can_dissolve(entry) ||
        would_spread_false_facts(site, callee))
        return false;
    if (block_next(entry) &&
        (!can_split_before(site) ||
         nest_of(site->block)->depth + survey.growth.nesting > cx->budget->nesting))
        return false;

    struct inst *parameter = definition->next;
    for (uint32_t i = 1; i < site->word_count; i++, parameter = parameter->next)
        value_give_way(cx->module, parameter, operand(site, i));
    struct inst *result = returned_value(survey.exit);
    move_variables(entry, site->block->function);
    if (block_next(entry))
        move_blocks(entry, site, survey.exit);
    else
        while (entry->label->next != entry->last)
            inst_move_after(entry->label->next, site->prev);
    call_replace_by_result(cx->module, site, result);
    remove_function(callee);
    return true;
}

const struct step step_absorb_function = {
    .summary = "Moves a function that returns in one place to its only call.",
    .effect = EFFECT_SHRINKS,
    .weight = 8,
    .sites = site_is_call,
    .apply = absorb_function,
};
