/* Operations that treat each lane alike, those of GLSL.std.450 among them. */
#pragma once

#include "mutator/steps/step.h"

/* A site test, which may not look at the number of an extended instruction. */
bool site_may_work_by_lane(const struct inst *inst);
/* Like can_recompute, for such an operation with one to three operands. */
bool can_recompute_by_lane(const struct inst *inst);

static inline uint32_t first_data_operand(const struct inst *inst)
{
    return inst->op == SpvOpExtInst ? 2 : 0;
}
