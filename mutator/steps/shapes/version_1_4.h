/* What SPIR-V 1.4 changed: BufferBlock is gone, and an interface lists every global it uses. */
#pragma once

#include "mutator/steps/step.h"

/* Rewrites an older module to suit, or else returns false and changes nothing. */
bool adapt_to_version_1_4(struct step_context *cx);
