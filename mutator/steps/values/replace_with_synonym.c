#include "mutator/steps/step.h"

static bool replace_with_synonym(struct step_context *cx, struct inst *site)
{
    foreach_operand (use, site) {
        if (!use->value->synonyms || !use_accepts_any_value(use) ||
            !block_is_reachable(use_block(use)))
            continue;
        struct builder b = builder_before_use(use);
        struct inst *synonym = pick_synonym(cx, &b, use->value);
        if (synonym != use->value && use_accepts(use, synonym)) {
            use_replace(use, synonym);
            return true;
        }
    }
    return false;
}

const struct step step_replace_with_synonym = {
    .summary = "Replaces an operand by another value that is known to be equal.",
    .covers = "replace_id_with_synonym",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 12,
    .sites = site_has_free_operands,
    .apply = replace_with_synonym,
};
