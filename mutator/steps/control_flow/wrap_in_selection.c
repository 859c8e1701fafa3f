#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"
#include "mutator/steps/stretch.h"

static bool wrap_in_selection(struct step_context *cx, struct inst *site)
{
    struct stretch stretch;
    if (!stretch_pick(cx, site, &stretch) ||
        !may_grow(cx, site->block, (struct growth){.blocks = 2, .nesting = stretch.nesting + 1}))
        return false;

    /* A switch with only a default needs no phis, so it can wrap anything. */
    bool is_if = !one_in(cx, 4) && stretch_survey(&stretch) &&
                 may_grow(cx, site->block,
                          (struct growth){.words = stretch.escaping.count * STRETCH_PHI_WORDS,
                                          .ids = stretch.escaping.count * STRETCH_PHI_IDS});
    struct stretch_cut cut = stretch_cut_out(&stretch);
    struct builder b = builder_before(cut.head->last);
    if (is_if) {
        struct known_condition condition = pick_known_condition(cx, &b);
        for (uint32_t i = 0; i < stretch.escaping.count; i++) {
            struct inst *value = stretch.escaping.at[i];
            struct inst *null = constant_null(cx->module, value->type);
            facts_record_equal(cx->module, value, stretch_carry(cut, value, null, cut.head));
        }
        open_selection(cut.head, cut.tail, SpvOpBranchConditional,
                       known_branch(cx, condition, cut.first->label, cut.tail->label));
    } else {
        struct inst *selector = pick_synonym(cx, &b, constant_uint32(cx->module, 0));
        open_selection(cut.head, cut.tail, SpvOpSwitch, ARGS(ID(selector), ID(cut.first->label)));
    }
    region_edited(cut.head, cut.tail);
    return true;
}

const struct step step_wrap_in_selection = {
    .summary = "Wraps code, whole constructs included, in an if or switch that always runs it.",
    .covers = "wrap_region_in_selection",
    .effect = EFFECT_GROWS,
    .weight = 8,
    .apply = wrap_in_selection,
};
