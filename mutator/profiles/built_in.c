/* The profiles that have names. A limit that one leaves out has Vulkan 1.0's minimum. */
#include "mutator/profiles/profiles.h"

/* What lavapipe, SwiftShader and desktop GPUs all meet. */
#define ANY                                                                                        \
    "version 1.6\n"                                                                                \
    "limit invocations 256\n"                                                                      \
    "limit storage-buffers 8\n"                                                                    \
    "limit uniform-buffers 15\n"                                                                   \
    "limit storage-images 8\n"                                                                     \
    "limit fragment-outputs 8\n"

/* What each version requires of every device, with no optional feature. */
#define VULKAN_1_0                                                                                 \
    "capability Matrix Shader InputAttachment Sampled1D Image1D SampledBuffer ImageBuffer\n"       \
    "capability ImageQuery DerivativeControl StorageImageExtendedFormats\n"                        \
    "lacks vertex-stores vertex-subgroups\n"

#define VULKAN_1_1                                                                                 \
    VULKAN_1_0                                                                                     \
    "version 1.3\n"                                                                                \
    "capability DeviceGroup MultiView GroupNonUniform\n"                                           \
    "extension SPV_KHR_storage_buffer_storage_class SPV_KHR_variable_pointers\n"                   \
    "extension SPV_KHR_16bit_storage SPV_KHR_shader_draw_parameters\n"                             \
    "extension SPV_KHR_device_group SPV_KHR_multiview\n"

#define VULKAN_1_2                                                                                 \
    VULKAN_1_1                                                                                     \
    "version 1.5\n"                                                                                \
    "capability ShaderNonUniform\n"                                                                \
    "extension SPV_KHR_8bit_storage SPV_KHR_float_controls SPV_KHR_vulkan_memory_model\n"          \
    "extension SPV_KHR_physical_storage_buffer SPV_EXT_descriptor_indexing\n"                      \
    "extension SPV_EXT_shader_viewport_index_layer\n"

#define VULKAN_1_3                                                                                 \
    VULKAN_1_2                                                                                     \
    "version 1.6\n"                                                                                \
    "capability VulkanMemoryModel VulkanMemoryModelDeviceScope PhysicalStorageBufferAddresses\n"   \
    "capability DemoteToHelperInvocation\n"                                                        \
    "capability DotProduct DotProductInputAll DotProductInput4x8BitPacked\n"                       \
    "extension SPV_KHR_non_semantic_info SPV_KHR_terminate_invocation\n"                           \
    "extension SPV_KHR_integer_dot_product SPV_EXT_demote_to_helper_invocation\n"

#define VULKAN_1_4                                                                                 \
    VULKAN_1_3                                                                                     \
    "capability Int8 Int16 StorageBuffer8BitAccess StorageBuffer16BitAccess\n"                     \
    "capability DotProductInput4x8Bit VariablePointers VariablePointersStorageBuffer\n"            \
    "capability ImageCubeArray SampledCubeArray ImageGatherExtended\n"                             \
    "capability SampleRateShading InterpolationFunction\n"                                         \
    "capability UniformBufferArrayDynamicIndexing StorageBufferArrayDynamicIndexing\n"             \
    "capability SampledImageArrayDynamicIndexing StorageImageArrayDynamicIndexing\n"               \
    "capability UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing\n"   \
    "capability GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot\n"             \
    "capability GroupNonUniformShuffle GroupNonUniformShuffleRelative\n"                           \
    "capability GroupNonUniformClustered GroupNonUniformRotateKHR\n"                               \
    "capability ExpectAssumeKHR FloatControls2\n"                                                  \
    "extension SPV_KHR_expect_assume SPV_KHR_float_controls2 SPV_KHR_subgroup_rotate\n"            \
    "limit invocations 256\n"                                                                      \
    "limit uniform-buffers 15\n"                                                                   \
    "limit push-constant-bytes 256\n"                                                              \
    "limit sets 7\n"                                                                               \
    "limit fragment-outputs 8\n"

#define BEFORE_1_4 "lacks fragment-stores fragment-subgroups\n"
#define BEFORE_1_2 BEFORE_1_4 "lacks subgroup-extended-types\n"

/* Core WebGPU, with its default limits and no optional feature. */
#define WEBGPU                                                                                     \
    "version 1.3\n"                                                                                \
    "capability Matrix Shader Sampled1D Image1D SampledCubeArray ImageQuery\n"                     \
    "capability DerivativeControl SampleRateShading\n"                                             \
    "extension SPV_KHR_storage_buffer_storage_class\n"                                             \
    "limit invocations 256\n"                                                                      \
    "limit storage-buffers 8\n"                                                                    \
    "limit push-constant-bytes 0\n"                                                                \
    "limit fragment-outputs 8\n"                                                                   \
    "lacks combined-samplers descriptor-arrays texel-buffers free-layouts vertex-stores\n"         \
    "lacks vertex-subgroups fragment-subgroups subgroup-extended-types\n"

#define START PROFILE_START "\n"

static const struct built_in {
    const char *name, *text;
    bool allows_unlisted, keeps_demands;
} built_ins[] = {
    {"any", START ANY, .allows_unlisted = true},
    {"original", START, .keeps_demands = true},
    {"vulkan1.0", START VULKAN_1_0 BEFORE_1_2},
    {"vulkan1.1", START VULKAN_1_1 BEFORE_1_2},
    {"vulkan1.2", START VULKAN_1_2 BEFORE_1_4},
    {"vulkan1.3", START VULKAN_1_3 BEFORE_1_4},
    {"vulkan1.4", START VULKAN_1_4},
    {"webgpu", START WEBGPU},
};

bool profile_set_built_in(struct arena *arena, struct profile *profile, const char *name)
{
    for (const struct built_in *row = built_ins; row < built_ins + COUNT_OF(built_ins); row++) {
        struct problem problem;
        if (strcmp(name, row->name) != 0 || !profile_read_text(arena, profile, row->text, &problem))
            continue;
        profile->allows_unlisted = row->allows_unlisted;
        profile->keeps_demands = row->keeps_demands;
        /* No line can say these two, so a log has their names. */
        if (row->allows_unlisted || row->keeps_demands) {
            profile->lines.at[0] = row->name;
            profile->lines.count = 1;
        }
        return true;
    }
    return false;
}
