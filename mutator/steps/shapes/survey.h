/* For the few steps that must read the whole module. */
#pragma once

#include "mutator/steps/step.h"

/* Says yes less often as the module grows, so that the mean cost of a try stays flat. */
static inline bool may_survey_module(struct step_context *cx)
{
    enum {
        MEAN_INSTRUCTIONS = 256
    };
    return !cx->module->opaque && pick_below(cx, cx->module->inst_count) < MEAN_INSTRUCTIONS;
}
