/* The rules of Vulkan that spirv-val cannot check, since they depend on the device. A rule about a
 * stage is applied to the whole module, which can only refuse too much. */
#include "harnesses/targets/vulkan_rules.h"
#include "harnesses/targets/vulkan_tables.h"
#include "mutator/ir/binary.h"

#include <stdarg.h>
#include <stdio.h>

/* What every device with VK_EXT_mesh_shader takes. */
enum {
    MESH_INVOCATIONS = 128,
    MESH_OUTPUTS = 256,
};

static struct message lack;

bool rules_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(lack.text, sizeof lack.text, format, arguments);
    va_end(arguments);
    return false;
}

bool rules_need(const struct rules *rules, const char *format, ...)
{
    char feature[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(feature, sizeof feature, format, arguments);
    va_end(arguments);
    return driver_offers(rules->driver, feature) || rules_refuse("the feature %s", feature);
}

static bool takes_capability(const struct driver *driver, uint32_t capability)
{
    const char *name = NULL;
    for (const struct enabler *enabler = vulkan_capabilities; enabler->name; enabler++)
        if (enabler->capability == capability) {
            if (driver_enables(driver, enabler))
                return true;
            name = enabler->name;
        }
    return name ? rules_refuse("the capability %s", name)
                : rules_refuse("the capability number %u", capability);
}

static bool takes_extension(const struct driver *driver, const char *name)
{
    for (const struct enabler *enabler = vulkan_spirv_extensions; enabler->name; enabler++)
        if (!strcmp(enabler->name, name) && driver_enables(driver, enabler))
            return true;
    return rules_refuse("the extension %s", name);
}

VkShaderStageFlags vulkan_stage_of(uint32_t model)
{
    static const VkShaderStageFlags ray_stages[] = {
        VK_SHADER_STAGE_RAYGEN_BIT_KHR,  VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
        VK_SHADER_STAGE_ANY_HIT_BIT_KHR, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
        VK_SHADER_STAGE_MISS_BIT_KHR,    VK_SHADER_STAGE_CALLABLE_BIT_KHR};
    /* Vulkan's first bits are in the order of the models. */
    if (model <= SpvExecutionModelGLCompute)
        return 1U << model;
    if (model - SpvExecutionModelRayGenerationKHR < COUNT_OF(ray_stages))
        return ray_stages[model - SpvExecutionModelRayGenerationKHR];
    return model == SpvExecutionModelTaskNV || model == SpvExecutionModelTaskEXT
               ? VK_SHADER_STAGE_TASK_BIT_EXT
               : VK_SHADER_STAGE_MESH_BIT_EXT;
}

/* Whether the entry point's choice between two modes may differ by width as it does. */
static bool varies_legally(const struct inst *entry_point, SpvExecutionMode first,
                           VkShaderFloatControlsIndependence independence)
{
    uint32_t widths[2] = {0};
    foreach_use (use, operand(entry_point, 1))
        if (use->user->op == SpvOpExecutionMode && use->user->words[1] - first < 2)
            widths[use->user->words[1] - first] |= use->user->words[2];
    uint32_t tied = independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE  ? 16 | 32 | 64
                    : independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL ? 0
                                                                                : 16 | 64;
    return !(widths[0] & tied && widths[1] & tied);
}

static bool takes_entry_point(struct rules *rules, const struct inst *entry_point)
{
    const struct driver *driver = rules->driver;
    VkShaderStageFlags stage = vulkan_stage_of(entry_point->words[0]);
    rules->stages |= stage;
    if (stage != VK_SHADER_STAGE_COMPUTE_BIT && !driver->can_draw)
        return rules_refuse("its stage");
    if (stage == VK_SHADER_STAGE_MESH_BIT_EXT || stage == VK_SHADER_STAGE_TASK_BIT_EXT)
        if (!rules_need(rules, "%sShader", stage == VK_SHADER_STAGE_MESH_BIT_EXT ? "mesh" : "task"))
            return false;
    return (varies_legally(entry_point, SpvExecutionModeDenormPreserve,
                           driver->float_controls.denormBehaviorIndependence) &&
            varies_legally(entry_point, SpvExecutionModeRoundingModeRTE,
                           driver->float_controls.roundingModeIndependence)) ||
           rules_refuse("float controls that differ by width");
}

static bool takes_count(const struct rules *rules, VkShaderStageFlags stages, uint64_t count,
                        uint32_t most)
{
    return !(rules->stages & stages) || (count && count <= most) ||
           rules_refuse("its count of vertices or invocations");
}

static bool takes_execution_mode(const struct rules *rules, const struct inst *inst)
{
    static const char *const float_controls[] = {"DenormPreserve", "DenormFlushToZero",
                                                 "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                                 "RoundingModeRTZ"};
    const VkPhysicalDeviceLimits *limits = &rules->driver->properties.limits;
    uint32_t mode = inst->words[1];
    uint32_t number = inst->word_count > 2 ? inst->words[2] : 0;
    if (mode - SpvExecutionModeDenormPreserve < COUNT_OF(float_controls))
        return rules_need(rules, "shader%sFloat%u",
                          float_controls[mode - SpvExecutionModeDenormPreserve], number);
    switch (mode) {
    case SpvExecutionModeLocalSizeId:
        return rules_need(rules, "maintenance4");
    case SpvExecutionModeSubgroupUniformControlFlowKHR:
        return rules_need(rules, "shaderSubgroupUniformControlFlow") &&
               rules_take_subgroups_in_stages(rules);
    case SpvExecutionModeEarlyAndLateFragmentTestsAMD:
        return rules_need(rules, "shaderEarlyAndLateFragmentTests");
    case SpvExecutionModeInvocations:
        return takes_count(rules, VK_SHADER_STAGE_GEOMETRY_BIT, number,
                           limits->maxGeometryShaderInvocations);
    case SpvExecutionModeLocalSize:
        return takes_count(rules, VK_SHADER_STAGE_MESH_BIT_EXT | VK_SHADER_STAGE_TASK_BIT_EXT,
                           (uint64_t)number * inst->words[3] * inst->words[4], MESH_INVOCATIONS);
    case SpvExecutionModeOutputPrimitivesEXT:
        return takes_count(rules, VK_SHADER_STAGE_MESH_BIT_EXT, number, MESH_OUTPUTS);
    case SpvExecutionModeOutputVertices:
        return takes_count(rules, VK_SHADER_STAGE_MESH_BIT_EXT, number, MESH_OUTPUTS) &&
               takes_count(rules, VK_SHADER_STAGE_GEOMETRY_BIT, number,
                           limits->maxGeometryOutputVertices) &&
               takes_count(rules,
                           VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT |
                               VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                           number, limits->maxTessellationPatchSize);
    default:
        return true;
    }
}

static bool takes(struct rules *rules, struct inst *inst)
{
    switch (inst->op) {
    case SpvOpCapability:
        return takes_capability(rules->driver, inst->words[0]);
    case SpvOpExtension:
        return takes_extension(rules->driver, (const char *)inst->words);
    case SpvOpEntryPoint:
        return takes_entry_point(rules, inst) && rules_take_locations(rules, inst);
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return takes_execution_mode(rules, inst);
    default:
        return inst->block ? rules_take_code(rules, inst) : rules_take_declaration(rules, inst);
    }
}

static bool takes_module(const struct driver *driver, struct words words, struct arena *arena)
{
    struct binary binary;
    struct id_table ids;
    struct problem problem;
    struct module *module =
        binary_read(arena, words.at, words.count * sizeof *words.at, &binary, &problem)
            ? module_parse(arena, arena, binary, &ids, &problem)
            : NULL;
    if (!module)
        return rules_refuse("its structure: %s", problem.text);
    if (module->version > driver_spirv_version(driver))
        return rules_refuse("its version of SPIR-V");
    struct rules rules = {driver};
    foreach_inst_in_module (inst, module)
        if (!takes(&rules, inst))
            return false;
    return true;
}

const char *driver_lacks_for_module(const struct driver *driver, struct words module,
                                    const char *env)
{
    static const char family[] = "vulkan1.";
    if (strncmp(env, family, strlen(family)) != 0 ||
        (uint32_t)(env[strlen(family)] - '0') > VK_API_VERSION_MINOR(driver->properties.apiVersion))
        return "its target environment";
    static struct arena arena;
    arena_reset(&arena);
    return takes_module(driver, module, &arena) ? NULL : lack.text;
}
