#include "mutator/steps/constants/expressions.h"
#include "mutator/steps/constants/opaque_words.h"

static bool load_known_constant(struct step_context *cx, struct inst *site)
{
    return may_read_known_buffer(cx) &&
           route_constant_through(cx, site, (struct disguise){.source = DISGUISE_KNOWN_BUFFER});
}

const struct step step_load_known_constant = {
    .summary = "Replaces a constant by a value from the known uniform buffer.",
    .covers = "replace_constant_with_uniform",
    .effect = EFFECT_GROWS,
    .weight = 5,
    .sites = site_has_free_operands,
    .apply = load_known_constant,
};
