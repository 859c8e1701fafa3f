#include "mutator/steps/step.h"

static bool is_string_decoration(const struct inst *inst)
{
    return inst->op == SpvOpDecorateString;
}

static bool remove_annotation(struct step_context *cx, struct inst *site)
{
    if (site->words[1] != SpvDecorationUserSemantic || operand(site, 0)->op != SpvOpVariable)
        return false;
    annotation_remove(cx->module, site);
    return true;
}

const struct step step_remove_annotation = {
    .summary = "Removes a variable's UserSemantic string.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = is_string_decoration,
    .apply = remove_annotation,
};
