#include "mutator/steps/donation/donation.h"
#include "mutator/steps/donation/spare_call.h"

/* A function that nothing calls would get no steps, so it comes with its first call. Donations are
 * large, so they leave half of the budget to other steps. */
static bool donate(struct step_context *cx, struct call_place place)
{
    if (!module_is_shader(cx->module) || budget_pressure(cx->budget, cx->module) > 0.5)
        return false;
    struct module *donor = step_donor(cx);
    if (!donor || !module_is_shader(donor) || !donor->functions.count)
        return false;
    struct donation donation = {cx, .is_live = place.use != NULL};
    donation.root = donor->functions.at[pick_below(cx, donor->functions.count)];
    if (!donation_survey(&donation) ||
        !may_grow_repeated(cx, place.b.after->block, donation.tree.repeats, donation.growth))
        return false;
    build_spare_call(cx, place, donation_copy(&donation, place.b));
    return true;
}

static bool donate_livesafe_function(struct step_context *cx, struct inst *site)
{
    struct call_place place;
    return pick_live_call_place(cx, site, &place) && donate(cx, place);
}

static bool donate_dead_function(struct step_context *cx, struct inst *site)
{
    struct call_place place;
    return find_dead_call_place(site, &place) && donate(cx, place);
}

const struct step step_donate_livesafe_function = {
    .summary = "Copies a function from the donor, makes it safe to run, and calls it.",
    .covers = "add_function function_call",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_has_free_operands,
    .apply = donate_livesafe_function,
};

const struct step step_donate_dead_function = {
    .summary = "Copies a function from the donor, and calls it from a block that never runs.",
    .covers = "add_function function_call",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_ends_block,
    .apply = donate_dead_function,
};
