#include "mutator/steps/algebra/lanes.h"

bool site_may_work_by_lane(const struct inst *inst)
{
    return inst->op == SpvOpExtInst || inst_works_by_lane(inst);
}

bool can_recompute_by_lane(const struct inst *inst)
{
    uint32_t first = first_data_operand(inst);
    if (!inst->uses || !inst_works_by_lane(inst) || !value_is_plain(inst) ||
        inst->flags & (INST_DECORATED | INST_PINNED) || inst->operand_count != inst->word_count ||
        inst->word_count <= first || inst->word_count > first + 3)
        return false;
    for (uint32_t i = first; i < inst->word_count; i++)
        if (!operand(inst, i) || !value_is_plain(operand(inst, i)) || operand(inst, i) == inst)
            return false;
    return true;
}
