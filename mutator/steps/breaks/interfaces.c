/* Breaks what an entry point lists, declares and may run. */
#include "mutator/steps/breaks/rule.h"

static bool unlisted_variable(struct step_context *cx, struct inst *site)
{
    struct inst *variable = rule_variable_used_by(site);
    if (!variable)
        return false;
    struct use *listing = NULL;
    uint32_t count = 0;
    foreach_use (use, variable) {
        if (use->user->op == SpvOpEntryPoint) {
            listing = use;
            count++;
        }
    }
    if (count != 1)
        return false;
    inst_remove_operands(cx->module, listing->user, use_index(listing), 1);
    return true;
}
RULE(unlisted_variable, SCOPE_BODY, "Uses a variable that the interface lacks (OpEntryPoint).",
     ACCESS_OPS);

static bool list_in(struct step_context *cx, struct inst *entry, struct inst *inst)
{
    if (entry)
        interface_append(cx->module, entry, inst);
    return entry;
}

static bool listed_twice(struct step_context *cx, struct inst *site)
{
    foreach_use (use, site)
        if (use->user->op == SpvOpEntryPoint && cx->module->version >= SPIRV_VERSION(1, 4))
            return list_in(cx, use->user, site);
    return false;
}
RULE(listed_twice, SCOPE_GLOBAL, "Lists a variable twice, from SPIR-V 1.4 (OpEntryPoint).",
     SpvOpVariable);

static bool listed_non_variable(struct step_context *cx, struct inst *site)
{
    return list_in(cx, module_only_entry_point(cx->module), site);
}
RULE(listed_non_variable, SCOPE_GLOBAL, "Lists what is no variable (OpEntryPoint).", SpvOpConstant,
     SpvOpTypePointer, SpvOpTypeStruct, SpvOpUndef);

static bool listed_storage_class(struct step_context *cx, struct inst *site)
{
    return cx->module->version < SPIRV_VERSION(1, 4) && site->words[0] != SpvStorageClassInput &&
           site->words[0] != SpvStorageClassOutput &&
           list_in(cx, module_only_entry_point(cx->module), site);
}
RULE(listed_storage_class, SCOPE_GLOBAL,
     "Lists what is no input or output, before SPIR-V 1.4 (OpEntryPoint).", SpvOpVariable);

static bool repeated_entry_point(struct step_context *cx, struct inst *site)
{
    return inst_add_global(cx->module, site->op, args_of(cx->module, site, 0));
}
RULE(repeated_entry_point, SCOPE_GLOBAL,
     "Gives two entry points one model and name (OpEntryPoint).", SpvOpEntryPoint);

static bool called_entry_point(struct step_context *cx, struct inst *site)
{
    struct inst *callee = operand(site, 1);
    if (callee->op != SpvOpFunction || !callee->block || callee->next->op != SpvOpLabel ||
        operand(callee, 1)->op != SpvOpTypeFunction)
        return false;
    struct builder b = builder_after(callee);
    build_function(&b, operand(callee, 1));
    build_block(&b);
    build(&b, SpvOpFunctionCall, callee->type, ID(callee));
    return build_args(&b, SpvOpUnreachable, NULL, NO_ARGS);
}
RULE(called_entry_point, SCOPE_GLOBAL, "Calls an entry point (2.16.1).", SpvOpEntryPoint);

static bool mode_target(struct step_context *cx, struct inst *site)
{
    struct inst *entry = module_only_entry_point(cx->module);
    struct inst *mode = cx->module->section_last[SECTION_EXECUTION_MODES];
    if (!entry || !mode || mode->op != SpvOpExecutionMode || operand(entry, 1) == site)
        return false;
    struct args args = args_of(cx->module, mode, 0);
    args.at[0] = ID(site);
    return inst_add_global(cx->module, mode->op, args);
}
RULE(mode_target, SCOPE_GLOBAL, "Gives a mode to what is no entry point (OpExecutionMode).",
     SpvOpFunction, SpvOpVariable);

static bool mode_stage(struct step_context *cx, struct inst *site)
{
    static const SpvExecutionMode modes[] = {
        SpvExecutionModeOriginUpperLeft, SpvExecutionModeEarlyFragmentTests,
        SpvExecutionModeDepthReplacing, SpvExecutionModeDepthLess};
    return module_is_shader(cx->module) && site->words[0] != SpvExecutionModelFragment &&
           inst_add_global(cx->module, SpvOpExecutionMode,
                           ARGS(ID(operand(site, 1)), LITERAL(pick_from(cx, modes))));
}
RULE(mode_stage, SCOPE_GLOBAL, "Gives a fragment shader's mode to another stage (3.6).",
     SpvOpEntryPoint);

static bool missing_origin(struct step_context *cx, struct inst *site)
{
    return rule_entry_point(cx->module, SpvExecutionModelFragment) &&
           site->words[1] == SpvExecutionModeOriginUpperLeft && rule_remove_note(cx, site);
}
RULE(missing_origin, SCOPE_GLOBAL, "Leaves a fragment shader without an origin (2.16.2).",
     SpvOpExecutionMode);

static bool kill_stage(struct step_context *cx, struct inst *site)
{
    if (!module_is_shader(cx->module) || !rule_is_in_entry_point(site) ||
        rule_entry_point(cx->module, SpvExecutionModelFragment))
        return false;
    inst_rewrite(cx->module, site, SpvOpKill, NO_ARGS);
    return true;
}
RULE(kill_stage, SCOPE_BODY, "Discards outside a fragment shader (OpKill).", SpvOpReturn);

static bool derivative_stage(struct step_context *cx, struct inst *site)
{
    static const SpvOp ops[] = {SpvOpDPdx, SpvOpDPdy, SpvOpFwidth};
    if (!rule_entry_point(cx->module, SpvExecutionModelVertex) || !rule_is_in_entry_point(site))
        return false;
    struct builder b = builder_before(site);
    struct inst *value = pick_value(cx, &b, rule_scalar_type(cx->module, SpvOpTypeFloat));
    return build(&b, pick_from(cx, ops), value->type, ID(value));
}
RULE_AT(derivative_stage, SCOPE_BODY, "Takes a derivative in a vertex shader (OpDPdx).",
        inst_is_insertion_point);
