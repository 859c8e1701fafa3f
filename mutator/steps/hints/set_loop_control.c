#include "mutator/steps/step.h"

/* Unrolling a long loop is slow by design, and no fault. */
enum {
    MOST_UNROLLED_RUNS = 128
};

static bool set_loop_control(struct step_context *cx, struct inst *site)
{
    /* The other controls are promises about the loop, not hints. */
    const uint32_t counted = SpvLoopControlPeelCountMask | SpvLoopControlPartialCountMask;
    const uint32_t hints = SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask | counted;
    if (site->words[2] & ~hints)
        return false;

    static const uint32_t controls[] = {
        SpvLoopControlMaskNone,       SpvLoopControlUnrollMask,    SpvLoopControlUnrollMask,
        SpvLoopControlDontUnrollMask, SpvLoopControlPeelCountMask, SpvLoopControlPartialCountMask};
    uint32_t control = pick_from(cx, controls);
    if (control == site->words[2] ||
        (control & counted && cx->module->version < SPIRV_VERSION(1, 4)) ||
        (control == SpvLoopControlUnrollMask &&
         block_runs_per_call(site->block) > MOST_UNROLLED_RUNS))
        return false;

    struct args args = ARGS(ID(operand(site, 0)), ID(operand(site, 1)), LITERAL(control),
                            LITERAL(1 + pick_below(cx, 4)));
    args.count -= !(control & counted);
    inst_rewrite(cx->module, site, SpvOpLoopMerge, args);
    return true;
}

const struct step step_set_loop_control = {
    .summary = "Changes a loop's hints for unrolling and peeling.",
    .covers = "set_loop_control",
    .effect = EFFECT_GROWS,
    .weight = 5,
    .sites = site_is_loop_merge,
    .apply = set_loop_control,
};
