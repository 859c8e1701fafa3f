/* Site tests that this family's steps share, so that they share an index too. */
#pragma once

#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

bool memory_site_is_access(const struct inst *inst);
bool memory_site_is_variable(const struct inst *inst);
