#include "mutator/steps/control_flow/case_test.h"
#include "mutator/steps/step.h"

static bool if_to_switch(struct step_context *cx, struct inst *site)
{
    struct case_test test;
    if (!case_test_read(site->block, NULL, &test))
        return false;
    struct args args = args_new(cx->module, 2 + 2 * test.count);
    args_add(&args, ID(test.selector));
    args_add(&args, ID(test.other->label));
    case_test_add_cases(&test, &args);
    inst_rewrite(cx->module, site->block->last, SpvOpSwitch, args);
    return true;
}

const struct step step_if_to_switch = {
    .summary = "Turns an if that compares an integer with constants into a switch.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_selection_merge,
    .apply = if_to_switch,
};
