/* Whether one module does only what another permits. */
#pragma once

#include "harnesses/oracles/verdict.h"

/* Tries up to `sets` sets, from `first`, on each entry point. Both modules must be valid. */
struct verdict judge_refinement(struct words before, struct words after,
                                struct trial_options options, struct input_set first,
                                uint32_t sets);

/* For a mutant of equivalent steps. Unlike an optimizer's output, it is read strictly: it may
 * reach no undefined behaviour, of any kind, that its original avoids. */
struct verdict judge_equivalence(struct words before, struct words mutant, uint32_t input_seed);
/* For a mutant of the level valid: on the first input set on which `before` is defined, it must be
 * defined too. It is inconclusive if it passes a limit. */
struct verdict judge_definedness(struct words before, struct words mutant, uint32_t input_seed);
