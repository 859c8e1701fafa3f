#include "mutator/edit/clone.h"
#include "mutator/steps/step.h"

static bool is_group_use(const struct inst *inst)
{
    return inst->op == SpvOpGroupDecorate;
}

static bool is_in_one_group(const struct inst *target)
{
    uint32_t groups = 0;
    foreach_use (use, target)
        groups += use->user->section == SECTION_ANNOTATIONS;
    return groups == 1;
}

static bool ungroup_decoration(struct step_context *cx, struct inst *site)
{
    /* In an opaque module, something other than the group may have pinned the target. */
    struct inst *group = operand(site, 0);
    if (cx->module->opaque || site->word_count != 2 || group->op != SpvOpDecorationGroup ||
        group->uses->next || group->typed_count)
        return false;
    struct inst *target = operand(site, 1);
    if (!target->block || !is_in_one_group(target))
        return false;

    copy_decorations(cx->module, group, target);
    inst_remove(cx->module, site);
    inst_remove(cx->module, group);
    target->flags &= (uint8_t)~INST_PINNED;
    if (!annotation_of_kind(target, SpvDecorationNonUniform))
        target->flags &= (uint8_t)~INST_NON_UNIFORM;
    return true;
}

const struct step step_ungroup_decoration = {
    .summary = "Moves the decorations of a group to the only value that it decorates.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = is_group_use,
    .apply = ungroup_decoration,
};
