#include "mutator/steps/edits/prune.h"

#include "mutator/edit/calls.h"
#include "mutator/edit/idle.h"
#include "mutator/edit/remove.h"

enum {
    MOST_LOOKS = 64
};

bool inst_writes_memory(const struct inst *inst)
{
    return inst_is_memory_write(inst) || inst->op == SpvOpImageWrite ||
           (inst->op >= SpvOpAtomicStore && inst->op <= SpvOpAtomicXor);
}

inst_list writes_through(struct module *module, const struct inst *pointer)
{
    inst_list writes = {0};
    LIST(const struct inst *) pointers = {0};
    list_push(module->scratch, &pointers, pointer);
    uint32_t looked = 0;
    for (uint32_t i = 0; i < pointers.count; i++) {
        for (const struct use *use = pointers.at[i]->uses; use && looked++ < MOST_LOOKS;
             use = use->next) {
            if (inst_is_access_chain(use->user))
                list_push(module->scratch, &pointers, use->user);
            else if (inst_writes_memory(use->user) && !use_index(use) && use->user->block)
                list_push(module->scratch, &writes, use->user);
        }
    }
    return writes;
}

static void note_needs(struct module *module, struct inst *inst, inst_list *work)
{
    list_push(module->scratch, work, inst->type);
    list_push(module->scratch, work, original_of(inst));
    struct inst *variable = inst->op == SpvOpLoad ? pointer_variable(operand(inst, 0)) : NULL;
    if (variable)
        list_push(module->scratch, work, variable);
    foreach_operand (use, inst)
        list_push(module->scratch, work, use->value);
}

static void take_out(struct module *module, struct inst *inst, inst_list *work)
{
    note_needs(module, inst, work);
    inst_remove(module, inst);
}

static bool is_unneeded(struct inst *inst)
{
    return inst_is_needless(inst) ||
           (inst->block && inst_is_unused(inst) && inst_only_reads(inst) &&
            !inst->block->function->frozen && !value_is_stood_for(inst));
}

static void prune_unread_stores(struct module *module, struct inst *variable, inst_list *work)
{
    if (!type_pointee(variable->type) || !variable_is_internal(variable) ||
        variable->flags & INST_DECORATED || !pointer_is_only_written(variable))
        return;
    inst_list writes = writes_through(module, variable);
    for (uint32_t i = 0; i < writes.count; i++)
        if (writes.at[i]->op == SpvOpStore && !writes.at[i]->block->function->frozen)
            take_out(module, writes.at[i], work);
}

void prune_unneeded(struct module *module, inst_list work)
{
    while (work.count) {
        struct inst *inst = work.at[--work.count];
        if (inst_is_removed(inst))
            continue;
        if (is_unneeded(inst))
            take_out(module, inst, &work);
        else if (inst->op == SpvOpVariable)
            prune_unread_stores(module, inst, &work);
    }
}

void prune_inst(struct module *module, struct inst *inst)
{
    inst_list work = {0};
    take_out(module, inst, &work);
    prune_unneeded(module, work);
}

void prune_and_branch(struct module *module, inst_list going, struct inst *terminator, SpvOp op,
                      struct args args)
{
    inst_list work = {0};
    note_needs(module, terminator, &work);
    for (uint32_t i = 0; i < going.count; i++)
        note_needs(module, going.at[i], &work);
    inst_rewrite(module, terminator, op, args);
    while (going.count)
        inst_remove(module, going.at[--going.count]);
    prune_unneeded(module, work);
}

void prune_to_null(struct module *module, struct inst *value)
{
    uint32_t bound = reuse_id_of(module, value);
    struct inst *null = constant_null(module, value->type);
    module->bound = bound;
    inst_replace_uses(value, null);
}
