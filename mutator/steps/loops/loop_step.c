#include "mutator/steps/loops/loop_step.h"

enum {
    TYING_BLOCKS = 6,
    PHIS_PER_VALUE = 3
};

/* No step merges copies again, so they are kept to a share of the budget that leaves a long chain
 * room to go on. */
static const double most_pressure = 1.0 / 3;

bool site_is_loop_merge(const struct inst *inst)
{
    return inst->op == SpvOpLoopMerge;
}

bool may_copy_loop(struct step_context *cx, const struct loop *loop,
                   const struct loop_survey *survey, block_list blocks, uint32_t copies,
                   uint32_t nesting)
{
    if (budget_pressure(cx->budget, cx->module) > most_pressure)
        return false;
    struct growth growth = {
        .words = survey->phis * PHIS_PER_VALUE * (5 + 2 * loop->exits.count),
        .ids = survey->phis * PHIS_PER_VALUE,
        .blocks = TYING_BLOCKS + copies * blocks.count,
        .nesting = survey->depth + nesting,
    };
    for (uint32_t i = 0; i < blocks.count; i++) {
        foreach_inst (inst, blocks.at[i]) {
            growth.words += copies * clone_words(inst);
            growth.ids += inst->id ? copies : 0;
        }
    }
    foreach_phi (phi, loop->header)
        growth.words += clone_words(phi);
    foreach_phi (phi, loop->merge)
        growth.words += clone_words(phi);
    return may_grow(cx, loop->header, growth);
}

/* Invocations that continue early need not meet again before the back edge, so code that cares
 * about that stays as it is. */
bool can_copy_trip(const struct loop *loop)
{
    return loop->header->trips > 1 &&
           !(loop->continues_early &&
             (loop_continues_from_switch(loop) || loop_is_convergent(loop)));
}
