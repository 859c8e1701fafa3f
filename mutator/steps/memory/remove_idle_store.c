#include "mutator/edit/remove.h"
#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

enum {
    NEARBY = 48
};

static bool may_point_into(struct inst *pointer, const struct inst *variable)
{
    const struct inst *base = pointer_variable(pointer);
    return base ? base == variable : type_is_private_pointer(pointer->type);
}

static bool may_touch(const struct inst *inst, const struct inst *variable)
{
    if (inst->op != SpvOpLoad && !site_is_memory_write(inst))
        return !site_is_pure(inst) && !inst_is_line(inst);
    return may_point_into(operand(inst, 0), variable) ||
           (inst->op == SpvOpCopyMemory && may_point_into(operand(inst, 1), variable));
}

/* What may touch the variable next, at the latest the block's terminator. NULL if that is far. */
static const struct inst *next_touch(const struct inst *inst, const struct inst *variable)
{
    for (uint32_t i = 0; i < NEARBY && (inst = inst_next_in_block(inst)); i++)
        if (may_touch(inst, variable))
            return inst;
    return NULL;
}

static bool is_overwritten(const struct inst *write, const struct inst *variable)
{
    const struct inst *next = next_touch(write, variable);
    return next && next->op == SpvOpStore && operand(next, 0) == operand(write, 0);
}

static bool writes_what_is_there(const struct inst *write, const struct inst *variable)
{
    const struct inst *source = operand(write, 1);
    if (write->op == SpvOpCopyMemory)
        return source == operand(write, 0);
    return source->op == SpvOpLoad && source->block == write->block &&
           !(source->flags & INST_DECORATED) && operand(source, 0) == operand(write, 0) &&
           next_touch(source, variable) == write;
}

static bool remove_idle_store(struct step_context *cx, struct inst *site)
{
    const struct inst *variable = pointer_own_variable(operand(site, 0));
    if (!variable || (site->op == SpvOpCopyMemory && site->word_count > 2) ||
        (!is_overwritten(site, variable) && !writes_what_is_there(site, variable)))
        return false;
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_idle_store = {
    .summary = "Removes a store that is overwritten at once, or that writes what is there.",
    .effect = EFFECT_SHRINKS,
    .weight = 6,
    .sites = site_is_memory_write,
    .apply = remove_idle_store,
};
