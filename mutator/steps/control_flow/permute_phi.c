#include "mutator/steps/step.h"

static bool permute_phi(struct step_context *cx, struct inst *site)
{
    uint32_t entries = site->word_count / 2;
    if (entries < 2)
        return false;
    uint32_t first = pick_below(cx, entries);
    uint32_t second = (first + 1 + pick_below(cx, entries - 1)) % entries;
    inst_swap_operands(site, 2 * first, 2 * second);
    inst_swap_operands(site, 2 * first + 1, 2 * second + 1);
    return true;
}

const struct step step_permute_phi = {
    .summary = "Exchanges two entries of a phi.",
    .covers = "permute_phi_operands",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 4,
    .sites = site_is_phi,
    .apply = permute_phi,
};
