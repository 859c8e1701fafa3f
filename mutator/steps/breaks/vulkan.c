/* Breaks Vulkan's rules for modes, storage, scopes and calls. */
#include "mutator/steps/breaks/rule.h"

static bool lower_left_origin(struct step_context *cx, struct inst *site)
{
    if (site->words[1] != SpvExecutionModeOriginUpperLeft)
        return false;
    site->words[1] = SpvExecutionModeOriginLowerLeft;
    return true;
}
VULKAN_RULE(lower_left_origin, SCOPE_GLOBAL, "Uses OriginLowerLeft (VUID-StandaloneSpirv 04653).",
            SpvOpExecutionMode);

static bool integer_pixel_center(struct step_context *cx, struct inst *site)
{
    return site->words[0] == SpvExecutionModelFragment &&
           inst_add_global(cx->module, SpvOpExecutionMode,
                           ARGS(ID(operand(site, 1)), LITERAL(SpvExecutionModePixelCenterInteger)));
}
VULKAN_RULE(integer_pixel_center, SCOPE_GLOBAL,
            "Uses PixelCenterInteger (VUID-StandaloneSpirv 04654).", SpvOpEntryPoint);

static bool has_built_in(const struct module *module, SpvBuiltIn built_in)
{
    foreach_inst_in_module (inst, module)
        if (inst->id && is_decorated_as(inst, SpvDecorationBuiltIn, built_in))
            return true;
    return false;
}

static bool missing_local_size(struct step_context *cx, struct inst *site)
{
    bool is_only_mode =
        site->prev->section != site->section && site->next->section != site->section;
    if (site->words[1] != SpvExecutionModeLocalSize || !is_only_mode ||
        !rule_entry_point(cx->module, SpvExecutionModelGLCompute) ||
        has_built_in(cx->module, SpvBuiltInWorkgroupSize))
        return false;
    inst_remove(cx->module, site);
    return true;
}
VULKAN_RULE(missing_local_size, SCOPE_GLOBAL,
            "Leaves a compute shader without a workgroup size (VUID-StandaloneSpirv 06426).",
            SpvOpExecutionMode);

static bool built_in_type(struct step_context *cx, struct inst *site)
{
    /* None of these is a float scalar. */
    static const struct input {
        SpvExecutionModel model;
        SpvBuiltIn built_in;
    } inputs[] = {
        {SpvExecutionModelGLCompute, SpvBuiltInLocalInvocationId},
        {SpvExecutionModelGLCompute, SpvBuiltInGlobalInvocationId},
        {SpvExecutionModelGLCompute, SpvBuiltInWorkgroupId},
        {SpvExecutionModelGLCompute, SpvBuiltInNumWorkgroups},
        {SpvExecutionModelGLCompute, SpvBuiltInLocalInvocationIndex},
        {SpvExecutionModelVertex, SpvBuiltInVertexIndex},
        {SpvExecutionModelVertex, SpvBuiltInInstanceIndex},
        {SpvExecutionModelFragment, SpvBuiltInFragCoord},
        {SpvExecutionModelFragment, SpvBuiltInFrontFacing},
        {SpvExecutionModelFragment, SpvBuiltInPointCoord},
        {SpvExecutionModelFragment, SpvBuiltInHelperInvocation},
    };
    struct input input = pick_from(cx, inputs);
    if (!rule_entry_point(cx->module, input.model) || !rule_is_in_entry_point(site) ||
        has_built_in(cx->module, input.built_in))
        return false;
    struct inst *variable = add_listed_variable(cx->module, SpvStorageClassInput,
                                                rule_scalar_type(cx->module, SpvOpTypeFloat));
    add_literal_decoration(cx->module, variable, SpvDecorationBuiltIn, input.built_in);
    struct builder b = builder_before(site);
    return build_load(&b, variable);
}
VULKAN_RULE(built_in_type, SCOPE_BODY,
            "Gives a built-in input another type (Vulkan, Built-In Variables).", SpvOpStore,
            SpvOpReturn);

static bool storage_class(struct step_context *cx, struct inst *site)
{
    return type_is_plain(site) &&
           add_listed_variable(cx->module, SpvStorageClassCrossWorkgroup, site);
}
VULKAN_RULE(storage_class, SCOPE_GLOBAL,
            "Declares a CrossWorkgroup variable (VUID-StandaloneSpirv 04643).", SpvOpTypeInt,
            SpvOpTypeFloat, SpvOpTypeVector);

static bool initialized_input(struct step_context *cx, struct inst *site)
{
    struct inst *type = type_pointee(site->type);
    if (site->words[0] != SpvStorageClassInput || !type || !type_is_plain(type))
        return false;
    struct inst *value = pick_constant(cx, type);
    inst_rewrite(cx->module, site, site->op, ARGS(LITERAL(site->words[0]), ID(value)));
    inst_change_result_type(cx->module, site, site->type); /* which moves it behind the value */
    return true;
}
VULKAN_RULE(initialized_input, SCOPE_GLOBAL, "Initializes an input (VUID-StandaloneSpirv 04651).",
            SpvOpVariable);

static bool private_runtime_array(struct step_context *cx, struct inst *site)
{
    return type_is_plain(site) &&
           add_private_variable(
               cx->module, declare_anew(cx->module, SpvOpTypeRuntimeArray, NULL, ARGS(ID(site))));
}
VULKAN_RULE(private_runtime_array, SCOPE_GLOBAL,
            "Declares a private array without a length (VUID-StandaloneSpirv 04680).", SpvOpTypeInt,
            SpvOpTypeFloat, SpvOpTypeVector);

static bool set_scope(struct step_context *cx, struct inst *site, uint32_t index, SpvScope scope)
{
    use_replace(&site->operands[index], constant_uint32(cx->module, scope));
    return true;
}

static bool execution_scope(struct step_context *cx, struct inst *site)
{
    return set_scope(cx, site, 0, one_in(cx, 2) ? SpvScopeDevice : SpvScopeInvocation);
}
VULKAN_RULE(execution_scope, SCOPE_BODY,
            "Waits for what is no workgroup or subgroup (VUID-StandaloneSpirv 04636).",
            SpvOpControlBarrier);

static bool memory_scope(struct step_context *cx, struct inst *site)
{
    return set_scope(cx, site, site->op != SpvOpMemoryBarrier, SpvScopeCrossDevice);
}
VULKAN_RULE(memory_scope, SCOPE_BODY, "Orders memory across devices (VUID-StandaloneSpirv 04638).",
            SpvOpControlBarrier, SpvOpMemoryBarrier, SpvOpAtomicIAdd, SpvOpAtomicLoad,
            SpvOpAtomicStore, SpvOpAtomicExchange, SpvOpAtomicUMax, SpvOpAtomicOr);

static bool recursion(struct step_context *cx, struct inst *site)
{
    struct inst *callee = operand(site, 0);
    if (!rule_is_in_entry_point(site) || callee->op != SpvOpFunction || !callee->block)
        return false;
    struct block *entry = function_entry(callee->block->function);
    if (!entry || callee->block->function->frozen)
        return false;
    struct args args = args_new(cx->module, callee->block->size);
    foreach_inst (inst, callee->block)
        if (inst == callee || inst->op == SpvOpFunctionParameter)
            args_add(&args, ID(inst));
    struct builder b = builder_before(entry->last);
    return build_args(&b, SpvOpFunctionCall, callee->type, args);
}
VULKAN_RULE(recursion, SCOPE_BODY, "Makes a function call itself (VUID-StandaloneSpirv 04634).",
            SpvOpFunctionCall);
