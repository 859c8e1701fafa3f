/* Code that leaves no trace but its result. */
#pragma once

#include "mutator/ir/module.h"

/* Whether the callee, which must be small, writes only its own variables and arguments that
 * nothing reads. It takes for granted that loops end. */
bool call_is_idle(const struct inst *call);

/* Whether it is a label, branch or merge, a line, or a value that has no effect. */
bool inst_is_idle(const struct inst *inst);

/* Whether the memory behind a pointer operand is only written through it, in callees too. */
bool use_only_writes(const struct use *pointer);
/* The same for all uses of a pointer. */
bool pointer_is_only_written(const struct inst *pointer);

/* What a store or copy writes to, before its access chain. NULL if the copy's source is shared. */
const struct inst *idle_write_base(const struct inst *write);
