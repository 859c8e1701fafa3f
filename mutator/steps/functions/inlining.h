/* Whether a callee's code can take the place of a call, as a copy or by moving there. */
#pragma once

#include "mutator/steps/step.h"

struct inlining {
    struct growth growth; /* of a copy */
    double repeats;       /* how often its innermost loop may run */
    struct inst *exit;    /* the return that leads on; any other never runs */
};

bool inlining_survey(const struct inst *call, struct inlining *survey);
