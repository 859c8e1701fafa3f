#include "mutator/steps/constants/expressions.h"
#include "mutator/steps/constants/opaque_words.h"

enum {
    MOST_OPERATIONS = 5
};

static bool obfuscate_constant(struct step_context *cx, struct inst *site)
{
    struct disguise disguise = {.operations = 1 + pick_below(cx, MOST_OPERATIONS)};
    if (one_in(cx, 2))
        disguise.built_in = pick_readable_built_in(cx);
    if (disguise.built_in)
        disguise.source = DISGUISE_BUILT_IN;
    else if (!one_in(cx, 3) && may_read_known_buffer(cx))
        disguise.source = DISGUISE_KNOWN_BUFFER;
    return route_constant_through(cx, site, disguise);
}

const struct step step_obfuscate_constant = {
    .summary =
        "Replaces a constant by a nested expression, often of a built-in or the known buffer.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_has_free_operands,
    .apply = obfuscate_constant,
};
