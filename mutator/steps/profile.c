#include "mutator/steps/profile.h"

#include "mutator/ir/inst.h"
#include "mutator/ir/types.h"
#include "mutator/steps/descriptors.h"
#include "mutator/steps/settings/flags.h"

#include <stdlib.h>

void profile_narrow_to_env(struct profile *profile, const struct module *module)
{
    static const struct {
        const char *env;
        uint32_t minor;
    } latest[] = {
        {"", 6},          {"vulkan1.0", 0}, {"vulkan1.1", 3}, {"vulkan1.1spv1.4", 4},
        {"vulkan1.2", 5}, {"vulkan1.3", 6}, {"vulkan1.4", 6}, {"spv1.0", 0},
        {"spv1.1", 1},    {"spv1.2", 2},    {"spv1.3", 3},    {"spv1.4", 4},
        {"spv1.5", 5},    {"spv1.6", 6},
    };
    struct spvmut_settings settings = current_settings(module);
    for (size_t i = 0; i < COUNT_OF(latest); i++) {
        if (!strcmp(settings.env, latest[i].env)) {
            uint32_t version = SPIRV_VERSION(1, latest[i].minor);
            profile->version = version < profile->version ? version : profile->version;
            return;
        }
    }
    /* OpenGL and OpenCL have lists of their own, which we do not keep. */
    profile->version = SPIRV_VERSION(1, 0);
    profile->allows_unlisted = false;
    profile->capabilities = NULL;
    profile->extensions.count = 0;
}

bool profile_has_room_for(const struct profile *profile, const struct module *module,
                          enum resource_kind kind, uint32_t count)
{
    if (profile->keeps_demands || !profile->limits.sets || !module_is_shader(module))
        return false;
    struct descriptors used = descriptors_of(module);
    if (!used.is_known)
        return false;
    used.of_kind[kind] += count;
    const struct profile_limits *limits = &profile->limits;
    uint64_t combined = used.of_kind[RESOURCE_COMBINED_SAMPLER];
    bool images_fit = used.of_kind[RESOURCE_SAMPLED_IMAGE] + combined <= limits->sampled_images;
    bool samplers_fit = used.of_kind[RESOURCE_SAMPLER] + combined <= limits->samplers;
    const bool fits[RESOURCE_KIND_COUNT] = {
        [RESOURCE_STORAGE_BUFFER] = used.of_kind[kind] <= limits->storage_buffers,
        [RESOURCE_UNIFORM_BUFFER] = used.of_kind[kind] <= limits->uniform_buffers,
        [RESOURCE_STORAGE_IMAGE] = used.of_kind[kind] <= limits->storage_images,
        [RESOURCE_SAMPLED_IMAGE] = images_fit,
        [RESOURCE_SAMPLER] = samplers_fit,
        [RESOURCE_COMBINED_SAMPLER] =
            images_fit && samplers_fit && !profile_lacks(profile, LACKS_COMBINED_SAMPLERS),
    };
    return fits[kind];
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool module_has_capability(const struct module *module, uint32_t capability)
{
    for (const struct inst *inst = module->section_last[SECTION_CAPABILITIES];
         inst && inst->op == SpvOpCapability; inst = inst->prev)
        if (inst->words[0] == capability)
            return true;
    return false;
}

bool module_has_extension(const struct module *module, const char *name)
{
    for (const struct inst *inst = module->section_last[SECTION_EXTENSIONS];
         inst && inst->op == SpvOpExtension; inst = inst->prev)
        if (inst_string_is(inst, name))
            return true;
    return false;
}

static bool lacks_capability(const struct module *module, struct requirement requirement)
{
    return requirement.capability && !module_has_capability(module, requirement.capability);
}

static bool lacks_extension(const struct module *module, struct requirement requirement)
{
    return module->version < requirement.version &&
           !(requirement.extension && module_has_extension(module, requirement.extension));
}

/* Core capabilities that no Vulkan has, so that a shader would lose its environment. */
static bool is_foreign_to_vulkan(uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityAddresses:
    case SpvCapabilityLinkage:
    case SpvCapabilityKernel:
    case SpvCapabilityVector16:
    case SpvCapabilityFloat16Buffer:
    case SpvCapabilityImageBasic:
    case SpvCapabilityImageReadWrite:
    case SpvCapabilityImageMipmap:
    case SpvCapabilityPipes:
    case SpvCapabilityGroups:
    case SpvCapabilityDeviceEnqueue:
    case SpvCapabilityLiteralSampler:
    case SpvCapabilityAtomicStorage:
    case SpvCapabilityImageRect:
    case SpvCapabilitySampledRect:
    case SpvCapabilityGenericPointer:
    case SpvCapabilitySubgroupDispatch:
    case SpvCapabilityNamedBarrier:
    case SpvCapabilityPipeStorage:
        return true;
    default:
        return false;
    }
}

static bool may_add_capability(const struct profile *profile, const struct module *module,
                               struct requirement requirement)
{
    uint32_t number = requirement.capability;
    bool is_listed = profile->capabilities && number < PROFILE_CAPABILITIES &&
                     profile->capabilities[number / 8] >> number % 8 & 1;
    bool has_extension = requirement.extension && module->version < requirement.version;
    return (is_listed || profile->allows_unlisted) &&
           (has_extension ||
            (module->version >= capability_core_version(number) && !is_foreign_to_vulkan(number)));
}

static bool may_add_extension(const struct profile *profile, const struct module *module,
                              const char *name)
{
    /* The few that are themselves written against a later version than 1.0. */
    static const struct {
        const char *name;
        uint32_t minor;
    } earliest[] = {
        {"SPV_KHR_vulkan_memory_model", 3},
        {"SPV_KHR_subgroup_uniform_control_flow", 3},
        {"SPV_KHR_workgroup_memory_explicit_layout", 4},
        {"SPV_EXT_mesh_shader", 4},
    };
    for (size_t i = 0; i < COUNT_OF(earliest); i++)
        if (module->version < SPIRV_VERSION(1, earliest[i].minor) &&
            !strcmp(name, earliest[i].name))
            return false;
    return profile->allows_unlisted ||
           (profile->extensions.count &&
            bsearch((const void *)&name, (const void *)profile->extensions.at,
                    profile->extensions.count, sizeof name, compare_names));
}

bool profile_allows(const struct profile *profile, const struct module *module,
                    struct requirement requirement)
{
    bool may_add = !profile->keeps_demands && module_is_shader(module);
    if (lacks_capability(module, requirement) &&
        !(may_add && may_add_capability(profile, module, requirement)))
        return false;
    return !lacks_extension(module, requirement) ||
           (may_add && requirement.extension &&
            may_add_extension(profile, module, requirement.extension));
}

void require(struct module *module, struct requirement requirement)
{
    if (lacks_extension(module, requirement))
        inst_add_string(module, SpvOpExtension, requirement.extension,
                        strlen(requirement.extension));
    if (!lacks_capability(module, requirement))
        return;
    inst_place_in_section(
        module, inst_create(module, SpvOpCapability, NULL, ARGS(LITERAL(requirement.capability))),
        SECTION_CAPABILITIES);
    uint32_t feature = feature_of_capability(requirement.capability);
    module->features |= feature;
    /* A type that could only be stored may now be computed with, as a fresh parse would find. */
    for (uint32_t i = 0; feature && i < module->globals.count; i++) {
        struct inst *inst = module->globals.at[i];
        if (inst->section == SECTION_DECLARATIONS && !op_has(inst->op, OP_HAS_TYPE) &&
            !inst_is_removed(inst))
            type_measure(module, inst);
    }
}
