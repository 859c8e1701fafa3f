/* Keeps an integer within what a guard of the operations table allows. */
#pragma once

#include "mutator/analysis/ranges.h"
#include "mutator/steps/step.h"

/* For a scalar or vector of integers. What lies in the range already may change too. */
struct inst *build_confined(struct step_context *cx, struct builder *b, struct inst *value,
                            struct range_of_integers range);
