#include "mutator/steps/breaks/rule.h"

#include "mutator/steps/settings/flags.h"

#include <stdio.h>

bool rule_op_is_among(uint32_t op, const uint16_t *ops, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ops[i] == op)
            return true;
    return false;
}

struct inst *rule_scalar_type(struct module *module, SpvOp op)
{
    if (op == SpvOpTypeFloat)
        return intern(module, SpvOpTypeFloat, NULL, ARGS(LITERAL(32)));
    return op == SpvOpTypeInt ? type_uint32(module) : type_bool(module);
}

struct inst *rule_other_type(struct step_context *cx, struct inst *type)
{
    static const SpvOp kinds[] = {SpvOpTypeBool, SpvOpTypeInt, SpvOpTypeFloat};
    uint32_t kind = pick_below(cx, COUNT_OF(kinds));
    if (kinds[kind] == type_scalar(type)->op)
        kind = (kind + 1 + pick_below(cx, 2)) % COUNT_OF(kinds);
    return type_vector(cx->module, rule_scalar_type(cx->module, kinds[kind]), type_lanes(type));
}

bool rule_mistype_operand(struct step_context *cx, struct inst *site, uint32_t index)
{
    if (index >= site->operand_count || !operand(site, index) ||
        !value_is_plain(operand(site, index)))
        return false;
    struct inst *type = rule_other_type(cx, operand(site, index)->type);
    struct builder b = builder_before(site);
    use_replace(&site->operands[index],
                site->op == SpvOpPhi ? pick_constant(cx, type) : pick_value(cx, &b, type));
    return true;
}

struct inst *rule_build_filler(struct step_context *cx, struct builder *b, struct inst *type)
{
    type = type ? type : pick_scalar_type(cx);
    struct inst *constant = pick_constant(cx, type);
    return build(b, SpvOpCopyObject, type, ID(constant));
}

struct inst *rule_build_twin(struct inst *site, struct inst *type, struct args args)
{
    struct builder b = builder_after(site);
    return build_args(&b, site->op, type, args);
}

void rule_move_last(struct module *module, struct inst *inst)
{
    if (module->section_last[inst->section] == inst)
        module->section_last[inst->section] =
            inst->prev->section == inst->section ? inst->prev : NULL;
    inst_splice_after(inst, inst, module->section_last[SECTION_DECLARATIONS]);
}

struct inst *rule_entry_point(const struct module *module, SpvExecutionModel model)
{
    struct inst *entry = module_only_entry_point(module);
    return entry && entry->words[0] == model ? entry : NULL;
}

bool rule_is_in_entry_point(const struct inst *inst)
{
    const struct inst *entry = module_only_entry_point(block_module(inst->block));
    return entry && operand(entry, 1) == function_definition(inst->block->function);
}

struct inst *rule_variable_used_by(const struct inst *site)
{
    struct inst *variable = operand(site, 0);
    bool is_global = variable->op == SpvOpVariable && !variable->block &&
                     !(variable->flags & INST_PINNED) && type_pointee(variable->type);
    return is_global && rule_is_in_entry_point(site) ? variable : NULL;
}

struct inst *rule_member_decoration(const struct inst *type, uint32_t member,
                                    SpvDecoration decoration)
{
    foreach_annotation (use, type)
        if (use->user->op == SpvOpMemberDecorate && use->user->words[1] == member &&
            use->user->words[2] == decoration)
            return use->user;
    return NULL;
}

bool rule_remove_note(struct step_context *cx, struct inst *note)
{
    if (!note)
        return false;
    size_t key_size = (note->op == SpvOpMemberDecorate ? 3 : 2) * sizeof(uint32_t);
    foreach_inst_in_module (inst, cx->module)
        if (inst->op == note->op && !memcmp(inst->words, note->words, key_size))
            inst_remove(cx->module, inst);
    return true;
}

static bool looks_like_vulkan(const struct module *module)
{
    const struct inst *model = module->section_last[SECTION_MEMORY_MODEL];
    return module_is_shader(module) && !(module->features & FEATURE_LINKAGE) &&
           model->op == SpvOpMemoryModel &&
           (model->words[1] == SpvMemoryModelGLSL450 || model->words[1] == SpvMemoryModelVulkan);
}

bool rule_apply_for_vulkan(struct step_context *cx, struct inst *site, rule_function *apply)
{
    struct spvmut_settings settings = current_settings(cx->module);
    bool has_env = *settings.env;
    if (!looks_like_vulkan(cx->module) || (has_env && !strstr(settings.env, "vulkan")) ||
        !apply(cx, site))
        return false;
    if (!has_env) {
        uint32_t version = cx->module->version;
        snprintf(settings.env, sizeof settings.env, "vulkan1.%d",
                 1 + (version > SPIRV_VERSION(1, 3)) + (version > SPIRV_VERSION(1, 5)));
        settings_write(cx->module, &settings);
    }
    return true;
}
