/* The two ways to propose smaller modules. Each returns whether the best one has shrunk. */
#pragma once

#include "cli/reduce/reduction.h"

/* The mutator's shrinking steps of that level, at random, until they stop helping. */
bool shrink_by_steps(struct reduction *r, const char *level);
/* Each cut, once at each instruction. */
bool shrink_by_cuts(struct reduction *r);
