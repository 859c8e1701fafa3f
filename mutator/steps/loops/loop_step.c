#include "mutator/steps/loops/loop_step.h"

enum {
    TYING_BLOCKS = 6,
    PHIS_PER_VALUE = 3
};

bool may_copy_loop(struct step_context *cx, const struct loop *loop,
                   const struct loop_survey *survey, block_list blocks, uint32_t copies,
                   uint32_t nesting)
{
    if (!may_grow_for_good(cx)) /* no step merges copies again */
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
static bool can_copy_trip(const struct loop *loop)
{
    return loop->header->trips > 1 &&
           !(loop->continues_early &&
             (loop_continues_from_switch(loop) || loop_is_convergent(loop)));
}

bool try_prepare_trip_copy(struct step_context *cx, struct block *header, struct loop *loop)
{
    struct loop_survey survey;
    if (!loop_find(header, loop) || !loop_survey(loop, &survey) || !can_copy_trip(loop) ||
        !may_copy_loop(cx, loop, &survey, loop->blocks, 1, 1))
        return false;

    loop_ensure_preheader(loop);
    loop_close_values(loop, survey.escaping);
    return true;
}
