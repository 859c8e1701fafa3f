#include "mutator/edit/remove.h"
#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

enum {
    MOST_USES = 48
};

static bool is_write(const struct inst *inst)
{
    return inst->op == SpvOpStore || inst->op == SpvOpCopyMemory || inst->op == SpvOpAtomicStore ||
           inst->op == SpvOpAtomicExchange;
}

static bool only_writes(const struct inst *inst)
{
    return inst->op == SpvOpStore || inst->op == SpvOpCopyMemory || atomic_only_writes(inst);
}

/* Whether the pointer is only stored to, directly or through access chains. */
static bool is_only_written(const struct inst *pointer, uint32_t *looked)
{
    foreach_use (use, pointer) {
        const struct inst *user = use->user;
        if (++*looked > MOST_USES)
            return false;
        bool writes =
            use_index(use) == 0 &&
            (only_writes(user) || (inst_is_access_chain(user) && is_only_written(user, looked)));
        if (!writes && user->op != SpvOpEntryPoint)
            return false;
    }
    return !(pointer->flags & (INST_PINNED | INST_DECORATED));
}

static bool remove_unread_variable(struct step_context *cx, struct inst *site)
{
    struct inst *variable = pointer_variable(operand(site, 0));
    if (!variable || !variable_is_internal(variable) ||
        (site->op == SpvOpCopyMemory && site->word_count > 2) ||
        !is_only_written(variable, &(uint32_t){0}))
        return false;
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_unread_variable = {
    .summary = "Removes a store to a local, private or shared variable that nothing reads.",
    .effect = EFFECT_SHRINKS,
    .weight = 10,
    .sites = is_write,
    .apply = remove_unread_variable,
};
