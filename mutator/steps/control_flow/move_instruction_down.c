#include "mutator/steps/step.h"

static bool can_exchange(const struct inst *inst, struct inst *next)
{
    if (next == next->block->last || !inst_is_insertion_point(next) || inst->flags & INST_PINNED)
        return false;
    /* A synonym folds back only into an original that comes before it. */
    if (inst->synonyms && original_of(next) == inst)
        return false;
    foreach_operand (use, next)
        if (use->value == inst)
            return false;

    /* A pure instruction may run later. It may run earlier only past one that is sure to end. */
    return site_is_pure(inst) ||
           (site_is_pure(next) && (inst->op == SpvOpLoad || inst->op == SpvOpStore));
}

static bool move_instruction_down(struct step_context *cx, struct inst *site)
{
    if (site == site->block->last || !can_exchange(site, site->next))
        return false;
    do
        inst_move_down(site);
    while (!one_in(cx, 3) && can_exchange(site, site->next));
    return true;
}

const struct step step_move_instruction_down = {
    .summary = "Moves an instruction past later ones that do not depend on it.",
    .covers = "move_instruction_down",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 10,
    .apply = move_instruction_down,
};
