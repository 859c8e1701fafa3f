#include "mutator/steps/edits/prune.h"

enum {
    MOST_LOOKS = 64
};

static bool is_barrier(const struct inst *inst)
{
    return inst->op == SpvOpControlBarrier || inst->op == SpvOpMemoryBarrier;
}

/* The memory scope and the semantics are the last two operands. */
static uint64_t semantics_of(const struct inst *barrier, uint64_t if_unknown)
{
    uint64_t bits;
    return constant_integer(original_of(operand(barrier, barrier->word_count - 1U)), &bits)
               ? bits
               : if_unknown;
}

static bool covers(const struct inst *other, const struct inst *barrier)
{
    if (!is_barrier(other) || other->word_count < barrier->word_count)
        return false;
    for (uint32_t i = 2; i <= barrier->word_count; i++)
        if (operand(other, other->word_count - i) != operand(barrier, barrier->word_count - i))
            return false;
    return !(semantics_of(barrier, UINT64_MAX) & ~semantics_of(other, 0));
}

/* Whether invocations may pass data to each other through it. */
static bool is_shared(struct inst *pointer)
{
    return !type_is_private_pointer(pointer->type) &&
           !type_points_into(pointer->type, SpvStorageClassInput) &&
           !pointer_is_read_only(pointer) && !pointer_leads_to_results(pointer);
}

static bool is_unordered(const struct inst *inst)
{
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
        return !is_shared(operand(inst, 0));
    return inst_has_trait(inst, TRAIT_PURE) || inst->op == SpvOpVariable || inst_is_line(inst);
}

/* Whether nothing shared lies between it and a barrier as strong, or an end of the shader. */
static bool is_spare(const struct module *module, const struct inst *barrier, bool looks_ahead)
{
    const struct inst *inst = barrier;
    for (uint32_t i = 0; i < MOST_LOOKS && (!i || is_unordered(inst)); i++)
        inst = looks_ahead ? inst->next : inst->prev;
    const struct inst *entry = module_only_entry_point(module);
    const struct function *function = barrier->block->function;
    bool is_end = inst->op == SpvOpReturn || inst == function_entry(function)->label;
    return covers(inst, barrier) ||
           (is_end && entry && operand(entry, 1) == function_definition(function));
}

static bool may_order(struct inst *variable, uint64_t semantics)
{
    uint32_t storage = variable->words[0];
    if (storage == SpvStorageClassUniformConstant)
        return semantics & SpvMemorySemanticsImageMemoryMask;
    bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
    return is_shared(variable) && (!is_buffer || semantics & SpvMemorySemanticsUniformMemoryMask);
}

static bool orders_nothing(const struct module *module, const struct inst *barrier)
{
    /* Together with memory barriers, a control barrier orders more than it names. */
    uint64_t semantics =
        barrier->op == SpvOpControlBarrier ? UINT64_MAX : semantics_of(barrier, UINT64_MAX);
    for (struct inst *inst = module->section_last[SECTION_DECLARATIONS];
         inst && inst->section == SECTION_DECLARATIONS; inst = inst->prev)
        if (type_points_into(inst, SpvStorageClassPhysicalStorageBuffer) ||
            (inst->op == SpvOpVariable && type_pointee(inst->type) &&
             !is_only_in_interfaces(inst) && may_order(inst, semantics)))
            return false;
    return true;
}

static bool remove_barrier(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    if (!module_is_shader(module) || module->opaque ||
        !(is_spare(module, site, false) || is_spare(module, site, true) ||
          orders_nothing(module, site)))
        return false;
    prune_inst(module, site);
    return true;
}

const struct step step_remove_barrier = {
    .summary = "Removes a barrier that repeats another, or that has no memory left to order.",
    .level = LEVEL_VALID,
    .effect = EFFECT_SHRINKS,
    .weight = 10,
    .is_costly = true,
    .sites = is_barrier,
    .apply = remove_barrier,
};
