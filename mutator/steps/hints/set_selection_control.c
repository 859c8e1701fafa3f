#include "mutator/steps/step.h"

static bool set_selection_control(struct step_context *cx, struct inst *site)
{
    return pick_other_hint(cx, &site->words[1], SpvSelectionControlFlattenMask,
                           SpvSelectionControlDontFlattenMask);
}

const struct step step_set_selection_control = {
    .summary = "Switches a selection between Flatten, DontFlatten and neither.",
    .covers = "set_selection_control",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 4,
    .sites = site_is_selection_merge,
    .apply = set_selection_control,
};
