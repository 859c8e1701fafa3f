#include "mutator/steps/step.h"

static bool annotate_variable(struct step_context *cx, struct inst *site)
{
    static const char *const texts[] = {"", "hot", "TEXCOORD0", "annotate(\"a, b\")"};
    const struct requirement strings = {0, SPIRV_VERSION(1, 4), "SPV_GOOGLE_hlsl_functionality1"};
    struct inst *variable = operand(site, 0);
    if (inst_is_access_chain(variable))
        variable = operand(variable, 0);
    if (variable->op != SpvOpVariable || variable->flags & INST_PINNED ||
        annotation_of_kind(variable, SpvDecorationUserSemantic) || !may_require(cx, strings))
        return false;

    require(cx->module, strings);
    const char *text = pick_from(cx, texts);
    inst_add_global(
        cx->module, SpvOpDecorateString,
        args_then_string(cx->module, ARGS(ID(variable), LITERAL(SpvDecorationUserSemantic)), text));
    return true;
}

const struct step step_annotate_variable = {
    .summary = "Decorates a variable with a UserSemantic string.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_is_access,
    .apply = annotate_variable,
};
