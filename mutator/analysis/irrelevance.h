/* Which values cannot affect the outcome. It is read from structure and from other facts, so no
 * edit can make it stale. Each question looks at a bounded number of uses, and past that says no.
 */
#pragma once

#include "mutator/ir/module.h"

/* Whether any other value would do there, even an undefined one, and leave every fact true. An
 * index never is. */
bool use_is_irrelevant(const struct use *use);
/* Whether the instruction may compute something else, from other operands too. */
bool computation_is_irrelevant(const struct inst *inst);
