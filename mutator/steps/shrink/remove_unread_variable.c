#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

enum {
    MOST_USES = 32
};

/* Whether the pointer is only stored to, directly or through access chains. */
static bool is_only_written(const struct inst *pointer, bool may_chain)
{
    uint32_t count = 0;
    foreach_use (use, pointer) {
        const struct inst *user = use->user;
        bool writes = use_index(use) == 0 &&
                      (user->op == SpvOpStore || user->op == SpvOpCopyMemory ||
                       (may_chain && inst_is_access_chain(user) && is_only_written(user, false)));
        if (++count > MOST_USES || (!writes && user->op != SpvOpEntryPoint))
            return false;
    }
    return !(pointer->flags & (INST_PINNED | INST_DECORATED));
}

static bool is_write(const struct inst *inst)
{
    return inst->op == SpvOpStore || inst->op == SpvOpCopyMemory;
}

static bool remove_unread_variable(struct step_context *cx, struct inst *site)
{
    struct inst *pointer = operand(site, 0);
    struct inst *variable = inst_is_access_chain(pointer) ? operand(pointer, 0) : pointer;
    if (variable->op != SpvOpVariable || !type_is_private_pointer(variable->type) ||
        (site->op == SpvOpCopyMemory && site->word_count > 2) || !is_only_written(variable, true))
        return false;
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_unread_variable = {
    .summary = "Removes a store to a local or private variable that nothing reads.",
    .effect = EFFECT_SHRINKS,
    .weight = 10,
    .sites = is_write,
    .apply = remove_unread_variable,
};
