#pragma once

#include "harnesses/drivers/panel.h"

/* A profile for the mutator, from malloc. It has what any of the drivers offers, so that a plain
 * one hides no feature from the others; and the lowest of their limits, so that all take a mutant
 * that uses no such feature. */
char *profile_union(const struct panel *panel);
