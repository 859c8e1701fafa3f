/* The coordinate of a sample or gather, which may have more components than are used. */
#pragma once

#include "mutator/steps/step.h"

bool site_takes_long_coordinate(const struct inst *inst);
/* NULL unless it is made of floats and may change. */
struct use *long_coordinate_of(struct inst *sample);
