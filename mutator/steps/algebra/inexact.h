/* Computes floats in another way that the environment permits. The bits may differ, so the new
 * value is no synonym, and takes the place of the old one for good. */
#pragma once

#include "mutator/steps/step.h"

/* For one that can be recomputed. Nothing undoes it, so the module must have plenty of room. */
bool inexact_may_replace(const struct step_context *cx, const struct inst *inst);
/* `result` follows `inst` and does not use it. Returns true. */
bool inexact_replace(struct step_context *cx, struct inst *inst, struct inst *result);

/* Whether computing it again may give other bits. */
bool inst_is_inexact(const struct inst *inst);
