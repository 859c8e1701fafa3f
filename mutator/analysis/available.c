#include "mutator/analysis/available.h"

#include "mutator/analysis/dominance.h"
#include "mutator/ir/accesses.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/operations.h"

bool value_is_available(const struct inst *value, const struct builder *b)
{
    if (!value->block)
        return value->section == SECTION_DECLARATIONS;
    if (value->block == b->after->block)
        return value == b->after || inst_precedes(value, b->after);
    return dominates(value->block, b->after->block);
}

/* A struct's index must be constant. So must, without further capabilities, one that chooses a
 * descriptor or a part of the stage's interface. */
static bool index_may_vary(const struct use *index)
{
    const struct inst *type = chain_type_after(index->user, use_index(index) - 1);
    if (!type || type->op == SpvOpTypeStruct)
        return false;
    switch (operand(index->user, 0)->type->words[0]) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
        return true;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return use_index(index) > 1;
    default:
        return false;
    }
}

/* A subpass input is read at a constant (0, 0). */
static bool coordinate_may_vary(const struct inst *image_type)
{
    return image_type->op == SpvOpTypeImage && image_type->words[1] != SpvDimSubpassData;
}

bool use_accepts_any_value(const struct use *use)
{
    uint32_t index = use_index(use);
    if (!value_is_plain(use->value) || !use->user->block || use->user->block->function->frozen ||
        !(operation_of(use->user)->free_operands >> (index < 7 ? index : 7) & 1))
        return false;
    if (use->user->op == SpvOpImageRead)
        return coordinate_may_vary(operand(use->user, 0)->type);
    return !inst_is_access_chain(use->user) || index_may_vary(use);
}

bool use_accepts(const struct use *use, const struct inst *value)
{
    if (!use_accepts_any_value(use))
        return false;
    uint64_t index;
    if (!inst_is_access_chain(use->user) || !constant_integer(value, &index))
        return true;
    uint32_t count = type_member_count(chain_type_after(use->user, use_index(use) - 1));
    return index <= low_bits(type_width(value->type) - 1) && (!count || index < count);
}

bool uses_accept(const struct inst *old, const struct inst *value)
{
    /* Any computed value can stand for another. */
    if (value->block)
        return true;
    foreach_use (use, old)
        if (!use_accepts(use, value))
            return false;
    return true;
}

struct inst *previous_available(const struct inst *inst)
{
    if (inst != inst->block->label)
        return inst->prev;
    const struct block *parent = immediate_dominator(inst->block);
    return parent ? parent->last : NULL;
}

struct inst *only_store_for(const struct inst *load)
{
    const struct inst *variable = operand(load, 0);
    if (variable->op != SpvOpVariable || !type_is_private_pointer(variable->type) ||
        variable->flags & INST_PINNED)
        return NULL;
    struct inst *store = NULL;
    foreach_use (use, variable) {
        if (use->user == load || use->user->op == SpvOpEntryPoint)
            continue;
        if (store || use->user->op != SpvOpStore || use_index(use) != 0)
            return NULL;
        store = use->user;
    }
    struct builder b = builder_after(load->prev);
    return store && store->block && value_is_available(store, &b) ? store : NULL;
}
