/* The results of a vertex or fragment shader. A stage has few locations, so all are mixed into two
 * outputs: a uvec4 and a vec4. */
#pragma once

#include "mutator/steps/writing/writer.h"

bool result_outputs_find(struct writer *w);
/* For a scalar or vector of 32-bit numbers. */
void result_outputs_mix(struct writer *w, struct inst *value);
