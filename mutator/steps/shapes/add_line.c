#include "mutator/steps/shapes/debug_info.h"

static bool add_line(struct step_context *cx, struct inst *site)
{
    static const char *const files[] = {"shader.glsl", "include/common.h"};
    bool is_at_start = site->op == SpvOpPhi || site->op == SpvOpVariable;
    if (!is_at_start && !inst_is_insertion_point(site))
        return false;

    struct builder b = builder_before(site);
    if (one_in(cx, 4))
        return build_args(&b, SpvOpNoLine, NULL, NO_ARGS);
    struct inst *file = debug_string(cx->module, pick_from(cx, files));
    uint32_t line = debug_pick_number(cx);
    return build(&b, SpvOpLine, NULL, ID(file), LITERAL(line), LITERAL(debug_pick_number(cx)));
}

const struct step step_add_line = {
    .summary = "Adds OpLine or OpNoLine, also among phis and variables.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .apply = add_line,
};
