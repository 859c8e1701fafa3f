#include "cli/report/amber_needs.h"

#define NARROW_MATH "VK_KHR_shader_float16_int8"
#define STORAGE_8 "VK_KHR_8bit_storage"
#define STORAGE_16 "VK_KHR_16bit_storage"
#define POINTERS "VK_KHR_variable_pointers"
#define MEMORY_MODEL "VK_KHR_vulkan_memory_model"
#define FLOAT_CONTROLS "VK_KHR_shader_float_controls"

static const struct need {
    SpvCapability capability;
    const char *feature, *extension;
} needs[] = {
    {SpvCapabilityInt16, "shaderInt16"},
    {SpvCapabilityInt64, "shaderInt64"},
    {SpvCapabilityFloat64, "shaderFloat64"},
    {SpvCapabilityInt8, "Float16Int8Features.shaderInt8", NARROW_MATH},
    {SpvCapabilityFloat16, "Float16Int8Features.shaderFloat16", NARROW_MATH},
    {SpvCapabilityUniformBufferArrayDynamicIndexing, "shaderUniformBufferArrayDynamicIndexing"},
    {SpvCapabilityStorageBufferArrayDynamicIndexing, "shaderStorageBufferArrayDynamicIndexing"},
    {SpvCapabilityStorageBuffer8BitAccess, "Storage8BitFeatures.storageBuffer8BitAccess",
     STORAGE_8},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess,
     "Storage8BitFeatures.uniformAndStorageBuffer8BitAccess", STORAGE_8},
    {SpvCapabilityStoragePushConstant8, "Storage8BitFeatures.storagePushConstant8", STORAGE_8},
    {SpvCapabilityStorageBuffer16BitAccess, "Storage16BitFeatures.storageBuffer16BitAccess",
     STORAGE_16},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess,
     "Storage16BitFeatures.uniformAndStorageBuffer16BitAccess", STORAGE_16},
    {SpvCapabilityStoragePushConstant16, "Storage16BitFeatures.storagePushConstant16", STORAGE_16},
    {SpvCapabilityVariablePointers, "VariablePointerFeatures.variablePointers", POINTERS},
    {SpvCapabilityVariablePointers, "VariablePointerFeatures.variablePointersStorageBuffer"},
    {SpvCapabilityVariablePointersStorageBuffer,
     "VariablePointerFeatures.variablePointersStorageBuffer", POINTERS},
    {SpvCapabilityVulkanMemoryModel, "VulkanMemoryModelFeatures.vulkanMemoryModel", MEMORY_MODEL},
    {SpvCapabilityVulkanMemoryModelDeviceScope,
     "VulkanMemoryModelFeatures.vulkanMemoryModelDeviceScope", MEMORY_MODEL},
    {SpvCapabilityDenormPreserve, NULL, FLOAT_CONTROLS},
    {SpvCapabilityDenormFlushToZero, NULL, FLOAT_CONTROLS},
    {SpvCapabilitySignedZeroInfNanPreserve, NULL, FLOAT_CONTROLS},
    {SpvCapabilityRoundingModeRTE, NULL, FLOAT_CONTROLS},
    {SpvCapabilityRoundingModeRTZ, NULL, FLOAT_CONTROLS},
};

static void add_once(json_t *names, const char *name)
{
    for (size_t i = 0; name && i < json_array_size(names); i++)
        if (!strcmp(json_string_value(json_array_get(names, i)), name))
            return;
    if (name)
        json_array_append_new(names, json_string(name));
}

void amber_add_needs(json_t *script, struct words module, bool fixes_subgroup_size)
{
    json_t *features = json_array();
    json_t *extensions = json_array();
    bool has_subgroups = false;
    bool has_extended_types = false;
    for (size_t at = HEADER_WORDS;
         at + 1 < module.count && (module.at[at] & SpvOpCodeMask) == SpvOpCapability; at += 2) {
        SpvCapability capability = module.at[at + 1];
        has_subgroups |= capability >= SpvCapabilityGroupNonUniform &&
                         capability <= SpvCapabilityGroupNonUniformQuad;
        has_extended_types |= capability == SpvCapabilityInt8 || capability == SpvCapabilityInt16 ||
                              capability == SpvCapabilityInt64 ||
                              capability == SpvCapabilityFloat16;
        for (size_t i = 0; i < COUNT_OF(needs); i++) {
            if (needs[i].capability == capability) {
                add_once(features, needs[i].feature);
                add_once(extensions, needs[i].extension);
            }
        }
    }
    if (has_subgroups && has_extended_types) {
        add_once(features, "ShaderSubgroupExtendedTypesFeatures.shaderSubgroupExtendedTypes");
        add_once(extensions, "VK_KHR_shader_subgroup_extended_types");
    }
    if (fixes_subgroup_size) {
        add_once(features, "SubgroupSizeControl.subgroupSizeControl");
        add_once(extensions, "VK_EXT_subgroup_size_control");
    }
    json_object_set_new(script, "features", features);
    json_object_set_new(script, "extensions", extensions);
}
