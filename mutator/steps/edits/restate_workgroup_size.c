#include "mutator/steps/memory/workgroup.h"

enum {
    MOST_LOOKS = 256,
    AXES = 3
};

/* NULL if a built-in overrides it, or may. */
static struct inst *find_local_size(const struct inst *entry)
{
    struct inst *mode = NULL;
    uint32_t looked = 0;
    for (struct inst *inst = entry->next;
         inst->section >= SECTION_ENTRY_POINTS && inst->section <= SECTION_ANNOTATIONS;
         inst = inst->next) {
        if (++looked > MOST_LOOKS ||
            (inst->op == SpvOpDecorate && inst->word_count == 3 &&
             inst->words[1] == SpvDecorationBuiltIn && inst->words[2] == SpvBuiltInWorkgroupSize))
            return NULL;
        if (inst->op == SpvOpExecutionMode && inst->word_count == 2 + AXES &&
            inst->words[1] == SpvExecutionModeLocalSize)
            mode = inst;
    }
    return mode;
}

/* Vulkan has LocalSizeId from 1.3, which is also the first to take SPIR-V 1.6. */
static bool restate_workgroup_size(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    const struct inst *entry = workgroup_entry_point(module);
    bool uses_ids = module->version >= SPIRV_VERSION(1, 6);
    struct inst *mode = entry && !module->opaque && !(uses_ids && cx->profile->keeps_demands)
                            ? find_local_size(entry)
                            : NULL;
    if (!mode)
        return false;
    struct args args = args_of(module, mode, 0);
    for (uint32_t i = 2; i < 2 + AXES; i++)
        args.at[i] = ID(constant_uint32(module, mode->words[i]));
    if (uses_ids) {
        args.at[1] = LITERAL(SpvExecutionModeLocalSizeId);
        inst_rewrite(module, mode, SpvOpExecutionModeId, args);
        return true;
    }
    struct inst *size =
        declare_anew(module, SpvOpConstantComposite, type_vector(module, type_uint32(module), AXES),
                     (struct args){args.at + 2, AXES});
    add_literal_decoration(module, size, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
    return true;
}

const struct step step_restate_workgroup_size = {
    .summary =
        "Gives the workgroup's size as a WorkgroupSize constant, or from 1.6 as LocalSizeId.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .scope = SCOPE_MODULE,
    .weight = 1,
    .apply = restate_workgroup_size,
};
