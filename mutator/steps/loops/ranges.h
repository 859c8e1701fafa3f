/* Proves that two neighbouring loops make the same number of trips. */
#pragma once

#include "mutator/steps/loops/accesses.h"

/* `between` is the code that runs between them. It and the second loop must be independent of the
 * first. */
bool loops_have_equal_ranges(const struct straight_loop *first, inst_list between,
                             const struct straight_loop *second);
