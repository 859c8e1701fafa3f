#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

enum {
    MOST_MEMBERS = 12,
    MOST_USES = 32
};

static bool is_phi_or_variable(const struct inst *inst)
{
    return inst->op == SpvOpPhi || inst->op == SpvOpVariable;
}

static bool add_member(struct module *module, inst_list *members, struct inst *inst)
{
    for (uint32_t i = 0; i < members->count; i++)
        if (members->at[i] == inst)
            return true;
    list_push(module->scratch, members, inst);
    return members->count <= MOST_MEMBERS && inst->block && !(inst->flags & INST_PINNED) &&
           !value_is_stood_for(inst) && (inst->op == SpvOpStore || inst_has_no_effect(inst));
}

/* Each part of a counter is used by the next, so none goes as an unused value. This follows the
 * uses from the site, and removes all of them if they lead to nothing else. */
static bool remove_idle_counter(struct step_context *cx, struct inst *site)
{
    inst_list members = {0};
    if (site->block->function->frozen || !add_member(cx->module, &members, site))
        return false;
    uint32_t uses = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        struct inst *member = members.at[i];
        if (member->op == SpvOpStore && (operand(member, 0)->op != SpvOpVariable ||
                                         !add_member(cx->module, &members, operand(member, 0))))
            return false;
        foreach_use (use, member)
            if (++uses > MOST_USES || !add_member(cx->module, &members, use->user))
                return false;
    }
    for (uint32_t i = 0; i < members.count; i++)
        inst_remove(cx->module, members.at[i]);
    return true;
}

const struct step step_remove_idle_counter = {
    .summary = "Removes a phi or local variable that only goes into its own next value.",
    .effect = EFFECT_SHRINKS,
    .weight = 4,
    .sites = is_phi_or_variable,
    .apply = remove_idle_counter,
};
