#include "mutator/steps/descriptors.h"
#include "mutator/steps/shapes/survey.h"
#include "mutator/steps/shapes/unused.h"

enum {
    MOST_SETS = 4,
    BINDINGS = 16,
    MOST_DESCRIPTORS = 6,
    /* The last one that fits is left for a step that will use it. */
    WITH_A_SPARE = 2
};

static struct inst *add_block_type(struct step_context *cx, bool is_storage, bool is_old_style)
{
    struct module *module = cx->module;
    struct inst *block = inst_add_global(module, SpvOpTypeStruct, ARGS(ID(unused_pick_type(cx))));
    unused_mark(module, block);
    add_decoration(module, block, is_old_style ? SpvDecorationBufferBlock : SpvDecorationBlock);
    inst_add_global(module, SpvOpMemberDecorate,
                    ARGS(ID(block), LITERAL(0), LITERAL(SpvDecorationOffset), LITERAL(0)));
    if (is_storage) /* writing from a graphics stage needs a feature */
        inst_add_global(module, SpvOpMemberDecorate,
                        ARGS(ID(block), LITERAL(0), LITERAL(SpvDecorationNonWritable)));
    return block;
}

static bool add_unused_resource(struct step_context *cx, struct inst *site)
{
    if (!interface_may_grow(cx, site) || !may_survey_module(cx))
        return false;
    struct module *module = cx->module;
    struct descriptors used = descriptors_of(module);
    uint32_t binding = pick_below(cx, BINDINGS);
    if (used.total >= MOST_DESCRIPTORS || used.low_bindings >> binding & 1)
        return false;
    bool is_storage = one_in(cx, 2) && profile_has_room_for(cx->profile, module,
                                                            RESOURCE_STORAGE_BUFFER, WITH_A_SPARE);
    if (!is_storage &&
        !profile_has_room_for(cx->profile, module, RESOURCE_UNIFORM_BUFFER, WITH_A_SPARE))
        return false;

    uint32_t sets = cx->profile->limits.sets < MOST_SETS ? cx->profile->limits.sets : MOST_SETS;
    bool has_class = is_storage && module->version >= SPIRV_VERSION(1, 3);
    struct inst *block = add_block_type(cx, is_storage, is_storage && !has_class);
    struct inst *variable = unused_variable(
        module, has_class ? SpvStorageClassStorageBuffer : SpvStorageClassUniform, block);
    add_literal_decoration(module, variable, SpvDecorationDescriptorSet, pick_below(cx, sets));
    add_literal_decoration(module, variable, SpvDecorationBinding, binding);
    if (module->version >= SPIRV_VERSION(1, 4) && one_in(cx, 2))
        interface_append(module, site, variable);
    return true;
}

const struct step step_add_unused_resource = {
    .summary = "Declares a buffer that nothing reads, at a binding that is free.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 1,
    .sites = site_is_entry_point,
    .apply = add_unused_resource,
};
