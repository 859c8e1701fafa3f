/* Which instructions are harmless with any operands. */
#pragma once

#include "mutator/ir/module.h"

/* Whether it is pure, and any defined operands give one defined result, bit for bit. */
bool inst_is_exact_and_total(const struct inst *inst);

/* Whether it may run where it did not before. Its result may then be undefined, but never the
 * behaviour. A load that passes must still keep its place among the stores. */
bool inst_may_be_speculated(const struct inst *inst);
