/* What reaches a device, on made-up devices that lack one thing each. */
#include "harnesses/targets/vulkan_driver.h"
#include "harnesses/targets/vulkan_tables.h"
#include "tests/steps/cases.h"

#define FRAGMENT "OpEntryPoint Fragment %main \"main\"\nOpExecutionMode %main OriginUpperLeft\n"
#define VERTEX "OpEntryPoint Vertex %main \"main\"\n"
#define BOUND "OpDecorate %v DescriptorSet 0\nOpDecorate %v Binding 0\n"
#define BLOCK "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"
#define NUMBERS                                                                                    \
    "%0u = OpConstant %uint 0\n%1u = OpConstant %uint 1\n%3u = OpConstant %uint 3\n"               \
    "%float = OpTypeFloat 32\n%0f = OpConstantNull %float\n"
#define VARIABLE(storage, type)                                                                    \
    "%ptr = OpTypePointer " storage " " type "\n%v = OpVariable %ptr " storage "\n"
#define BLOCK_OF(storage, type) "%block = OpTypeStruct " type "\n" VARIABLE(storage, "%block")
#define ULONG "%ulong = OpTypeInt 64 0\n%0l = OpConstantNull %ulong\n"
#define ANY "%any = OpCopyObject %uint %0u\n"
#define IMAGE(sampled, format)                                                                     \
    "%image = OpTypeImage %float 2D 0 0 0 " sampled " " format "\n%int = OpTypeInt 32 1\n"         \
    "%ivec2 = OpTypeVector %int 2\n%origin = OpConstantNull %ivec2\n"                              \
    "%vec4 = OpTypeVector %float 4\n"
#define IMAGES                                                                                     \
    "%images = OpTypeArray %image %3u\n%one = OpTypePointer UniformConstant %image\n" VARIABLE(    \
        "UniformConstant", "%images")
#define FETCH_AT(offset)                                                                           \
    {                                                                                              \
        3, .header = COMPUTE("1") BOUND,                                                           \
           .declarations = NUMBERS IMAGE("1", "Unknown")                                           \
               VARIABLE("UniformConstant", "%image") "%n = OpConstant %int " offset                \
                                                     "\n%by = OpConstantComposite %ivec2 %n %n\n", \
           .body = "%i = OpLoad %image %v\n"                                                       \
                   "%t = OpImageFetch %vec4 %i %origin Lod|ConstOffset %0u %by"                    \
    }
#define WRITE_TO(format)                                                                           \
    {                                                                                              \
        3, .header = COMPUTE("1") BOUND,                                                           \
           .declarations = NUMBERS IMAGE("2", format) VARIABLE("UniformConstant", "%image"),       \
           .body = "%i = OpLoad %image %v\nOpImageWrite %i %origin %0f"                            \
    }
#define CLIP_DISTANCES(count)                                                                      \
    {                                                                                              \
        3, "OpCapability ClipDistance",                                                            \
            .header = "OpEntryPoint Vertex %main \"main\" %v\nOpDecorate %v BuiltIn ClipDistance", \
            .declarations = NUMBERS "%n = OpConstant %uint " count                                 \
                                    "\n%all = OpTypeArray %float %n\n" VARIABLE("Output", "%all")  \
    }
#define MATRICES_AT(location)                                                                      \
    {                                                                                              \
        3, .header = "OpEntryPoint Vertex %main \"main\" %v\nOpDecorate %v Location " location,    \
           .declarations =                                                                         \
               NUMBERS "%column = OpTypeVector %float 2\n%matrix = OpTypeMatrix %column 2\n%all "  \
                       "= OpTypeArray %matrix %3u\n" VARIABLE("Output", "%all")                    \
    }
#define DENORMALS(width)                                                                           \
    {                                                                                              \
        4, "OpCapability DenormPreserve\nOpCapability DenormFlushToZero",                          \
            .header = COMPUTE("1") "OpExecutionMode %main DenormPreserve 16\n"                     \
                                   "OpExecutionMode %main DenormFlushToZero " width                \
    }
#define ELECT "%bool = OpTypeBool\n" NUMBERS, .body = "%e = OpGroupNonUniformElect %bool %3u"

static const struct rule_case {
    const char *name;
    struct module_text text;
    const char *missing; /* with it, the device takes the module */
    const char *lack;    /* part of the answer without it; NULL if the module is taken */
} rules[] = {
    {"a capability",
     {3, "OpCapability Int64", .header = COMPUTE("1")},
     "shaderInt64",
     "capability Int64"},
    {"an extension",
     {3, "OpExtension \"SPV_GOOGLE_user_type\"", .header = COMPUTE("1")},
     "VK_GOOGLE_user_type",
     "extension SPV_GOOGLE_user_type"},
    {"an extension in the core",
     {3, "OpExtension \"SPV_KHR_8bit_storage\"", .header = COMPUTE("1")},
     "VK_KHR_8bit_storage"},
    {"a version", {6, .header = COMPUTE("1")}, "VK_VERSION_1_3", "version"},
    {"a float control's width", DENORMALS("32"), "shaderDenormFlushToZeroFloat32", "Float32"},
    {"another width's float control", DENORMALS("32"), "shaderDenormFlushToZeroFloat16"},
    {"float controls that are tied", DENORMALS("64"), NULL, "differ by width"},
    {"a workgroup size by id",
     {6,
      .header =
          "OpEntryPoint GLCompute %main \"main\"\nOpExecutionModeId %main LocalSizeId %1u %1u %1u",
      .declarations = NUMBERS},
     "maintenance4",
     "maintenance4"},
    {"too many vertices",
     {3, "OpCapability Geometry",
      .header = "OpEntryPoint Geometry %main \"main\"\nOpExecutionMode %main InputPoints\n"
                "OpExecutionMode %main OutputPoints\nOpExecutionMode %main OutputVertices 257"},
     NULL,
     "vertices"},
    {"too large a mesh workgroup",
     {4, "OpCapability MeshShadingEXT\nOpExtension \"SPV_EXT_mesh_shader\"",
      .header = "OpEntryPoint MeshEXT %main \"main\"\nOpExecutionMode %main LocalSize 16 16 1\n"
                "OpExecutionMode %main OutputPoints\nOpExecutionMode %main OutputVertices 1\n"
                "OpExecutionMode %main OutputPrimitivesEXT 1"},
     NULL,
     "invocations"},
    {"a fragment's store",
     {3, .header = FRAGMENT BOUND BLOCK, .declarations = BLOCK_OF("StorageBuffer", "%uint")},
     "fragmentStoresAndAtomics",
     "fragmentStores"},
    {"a vertex's store",
     {3, .header = VERTEX BOUND BLOCK, .declarations = BLOCK_OF("StorageBuffer", "%uint")},
     "vertexPipelineStoresAndAtomics",
     "vertexPipelineStores"},
    {"a vertex's read",
     {3, .header = VERTEX BOUND BLOCK "OpMemberDecorate %block 0 NonWritable",
      .declarations = BLOCK_OF("StorageBuffer", "%uint")},
     "vertexPipelineStoresAndAtomics"},
    {"16 bits in a buffer, with only Int16",
     {3, "OpCapability Int16", .header = COMPUTE("1") BOUND BLOCK,
      .declarations =
          "%short = OpTypeInt 16 0\n%two = OpTypeVector %short 2\n" BLOCK_OF("Uniform", "%two")},
     "uniformAndStorageBuffer16BitAccess",
     "uniformAndStorageBuffer16BitAccess"},
    {"zeroed shared memory",
     {3, .header = COMPUTE("1"),
      .declarations = "%null = OpConstantNull %uint\n%ptr = OpTypePointer Workgroup %uint\n%v = "
                      "OpVariable %ptr Workgroup %null"},
     "shaderZeroInitializeWorkgroupMemory",
     "ZeroInitialize"},
    {"a wide atomic in shared memory",
     {3, "OpCapability Int64\nOpCapability Int64Atomics", .header = COMPUTE("1"),
      .declarations = NUMBERS ULONG VARIABLE("Workgroup", "%ulong"),
      .body = "OpAtomicStore %v %1u %0u %0l"},
     "shaderSharedInt64Atomics",
     "shaderSharedInt64Atomics"},
    {"a float atomic",
     {3, .header = COMPUTE("1"), .declarations = NUMBERS VARIABLE("Workgroup", "%float"),
      .body = "%old = OpAtomicExchange %float %v %1u %0u %0f"},
     "shaderSharedFloat32Atomics",
     "shaderSharedFloat32Atomics"},
    {"subgroups in a stage with them",
     {3, "OpCapability GroupNonUniform", .header = FRAGMENT, .declarations = ELECT}},
    {"subgroups in a stage without",
     {3, "OpCapability GroupNonUniform", .header = VERTEX, .declarations = ELECT},
     NULL,
     "in its stage"},
    {"a kind of subgroup operation",
     {3, "OpCapability GroupNonUniformClustered", .header = COMPUTE("1")},
     NULL,
     "Clustered"},
    {"a wide subgroup operation",
     {3, "OpCapability Int64\nOpCapability GroupNonUniformBallot", .header = COMPUTE("1"),
      .declarations = NUMBERS ULONG, .body = "%b = OpGroupNonUniformBroadcastFirst %ulong %3u %0l"},
     "shaderSubgroupExtendedTypes",
     "ExtendedTypes"},
    {"a broadcast from a computed lane",
     {5, "OpCapability GroupNonUniformBallot", .header = COMPUTE("1"), .declarations = NUMBERS,
      .body = ANY "%b = OpGroupNonUniformBroadcast %uint %3u %1u %any"},
     "subgroupBroadcastDynamicId",
     "DynamicId"},
    {"a computed descriptor",
     {3, .header = COMPUTE("1") BOUND, .declarations = NUMBERS IMAGE("2", "R32f") IMAGES,
      .body = ANY "%p = OpAccessChain %one %v %any"},
     "shaderStorageImageArrayDynamicIndexing",
     "StorageImageArrayDynamic"},
    {"a constant descriptor",
     {3, .header = COMPUTE("1") BOUND, .declarations = NUMBERS IMAGE("2", "R32f") IMAGES,
      .body = "%p = OpAccessChain %one %v %1u"},
     "shaderStorageImageArrayDynamicIndexing"},
    {"a non-uniform descriptor",
     {5, "OpCapability ShaderNonUniform",
      .header =
          "OpEntryPoint GLCompute %main \"main\" %v\nOpExecutionMode %main LocalSize 1 1 1\n" BOUND
          "OpDecorate %p NonUniform",
      .declarations = NUMBERS IMAGE("1", "Unknown") IMAGES,
      .body = ANY "%p = OpAccessChain %one %v %any"},
     "shaderSampledImageArrayNonUniformIndexing",
     "SampledImageArrayNonUniform"},
    {"the lowest texel offset", FETCH_AT("-8")},
    {"a texel offset too low", FETCH_AT("-9"), NULL, "texel offset"},
    {"a texel offset too high", FETCH_AT("8"), NULL, "texel offset"},
    {"a whole texel", WRITE_TO("R32f")},
    {"part of a texel", WRITE_TO("Rgba8"), NULL, "fewer components"},
    {"the last location", MATRICES_AT("26")},
    {"a location too high", MATRICES_AT("27"), NULL, "location"},
    {"the most clip distances", CLIP_DISTANCES("8")},
    {"too many clip distances", CLIP_DISTANCES("9"), NULL, "built-in array"},
};

static void offer(struct driver *driver, const char *name)
{
    if (name)
        json_object_set_new(driver->offers, name, json_true());
}

/* It has every feature, and modest properties. */
static struct driver made_up_device(void)
{
    struct driver driver = {
        .properties = {.apiVersion = VK_API_VERSION_1_3,
                       .limits = {.minTexelOffset = -8,
                                  .maxTexelOffset = 7,
                                  .maxClipDistances = 8,
                                  .maxCombinedClipAndCullDistances = 8,
                                  .maxGeometryOutputVertices = 256,
                                  .maxVertexOutputComponents = 128,
                                  .maxFragmentInputComponents = 64}},
        .subgroups = {.subgroupSize = 32,
                      .supportedStages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
                      .supportedOperations =
                          VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT},
        .subgroup_sizes = {.minSubgroupSize = 8,
                           .maxSubgroupSize = 32,
                           .maxComputeWorkgroupSubgroups = 4,
                           .requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT},
        .float_controls.denormBehaviorIndependence =
            VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY,
        .offers = json_object(),
        .can_draw = true,
    };
    for (const struct feature_group *group = vulkan_features; group->type; group++)
        for (const char *const *name = group->names; *name; name++)
            offer(&driver, *name);
    for (const struct enabler *enabler = vulkan_spirv_extensions; enabler->name; enabler++)
        offer(&driver, enabler->base);
    for (const struct enabler *enabler = vulkan_capabilities; enabler->name; enabler++) {
        offer(&driver, enabler->base);
        offer(&driver, enabler->feature);
    }
    return driver;
}

static struct words module_of(struct module_text text)
{
    text.body = text.body ? text.body : "";
    return words_of(module_from(text));
}

static void rule_holds(void **state)
{
    const struct rule_case *rule = *state;
    struct driver driver = made_up_device();
    struct words module = module_of(rule->text);
    if (rule->missing) {
        assert_null(driver_lacks_for_module(&driver, module, "vulkan1.3"));
        assert_int_equal(json_object_del(driver.offers, rule->missing), 0);
    }
    const char *lack = driver_lacks_for_module(&driver, module, "vulkan1.3");
    json_decref(driver.offers);
    if (rule->lack ? !lack || !strstr(lack, rule->lack) : lack != NULL)
        fail_msg("it lacks %s", lack ? lack : "nothing");
}

static void environments_go_by_the_version(void **state)
{
    struct driver driver = made_up_device();
    driver.properties.apiVersion = VK_API_VERSION_1_1;
    struct words module = module_of((struct module_text){3, .header = COMPUTE("1")});
    assert_null(driver_lacks_for_module(&driver, module, "vulkan1.1spv1.4"));
    assert_non_null(driver_lacks_for_module(&driver, module, "vulkan1.2"));
    assert_non_null(driver_lacks_for_module(&driver, module, "spv1.3"));
    json_decref(driver.offers);
}

/* A later validator refuses these too, so each is made from a valid module. */
static void physical_memory_needs_a_layout(void **state)
{
    struct driver driver = made_up_device();
    struct words module = module_of((struct module_text){
        5, "OpCapability PhysicalStorageBufferAddresses", .addressing = "PhysicalStorageBuffer64",
        .header = COMPUTE("1") "OpMemberDecorate %block 0 Offset 512\n"
                               "OpMemberDecorate %block 0 ColMajor\n"
                               "OpMemberDecorate %block 0 MatrixStride 512\n"
                               "OpDecorate %all ArrayStride 1024\n",
        .declarations = NUMBERS "%column = OpTypeVector %float 4\n"
                                "%matrix = OpTypeMatrix %column 2\n"
                                "%all = OpTypeArray %matrix %3u\n%block = OpTypeStruct %all\n"
                                "%ptr = OpTypePointer PhysicalStorageBuffer %block\n"});
    assert_null(driver_lacks_for_module(&driver, module, "vulkan1.3"));
    uint32_t *words = (uint32_t *)module.at;
    uint32_t refused = 0;
    for (size_t i = 1; i < module.count; i++) {
        if (words[i] != 512 && words[i] != 1024)
            continue;
        uint32_t decoration = words[i - 1];
        words[i - 1] = SpvDecorationLocation;
        const char *lack = driver_lacks_for_module(&driver, module, "vulkan1.3");
        refused += lack && strstr(lack, "no layout");
        words[i - 1] = decoration;
    }
    assert_int_equal(refused, 3);
    json_decref(driver.offers);
}

static void the_profile_follows_the_device(void **state)
{
    struct driver driver = made_up_device();
    json_object_del(driver.offers, "shaderInt64");
    json_object_del(driver.offers, "VK_VERSION_1_3");
    char *profile = driver_profile(&driver);
    assert_ptr_equal(strstr(profile, "spvmut-profile 1\nversion 1.5\n"), profile);
    assert_non_null(strstr(profile, "\ncapability Int16\n"));
    assert_null(strstr(profile, "\ncapability Int64\n"));
    assert_non_null(strstr(profile, "\nlimit varyings 16\n"));
    const char *extension = strstr(profile, "\nextension SPV_KHR_8bit_storage\n");
    assert_non_null(extension);
    assert_null(strstr(extension + 1, "\nextension SPV_KHR_8bit_storage\n"));
    free(profile);
    json_decref(driver.offers);
}

static const struct subgroup_case {
    const char *name;
    struct module_text text;
    const char *missing;
    uint32_t width;
    bool is_kept, is_pinned, is_full;
} subgroups[] = {
#define TELLS_SIZE                                                                                 \
    {                                                                                              \
        3, "OpCapability GroupNonUniform", .header = COMPUTE("1")                                  \
    }
#define WAITS_FOR(scope)                                                                           \
    {                                                                                              \
        3, .header = COMPUTE("1"), .declarations = NUMBERS "%s = OpConstant %uint " scope,         \
           .body = "OpControlBarrier %s %s %0u"                                                    \
    }
    {"full subgroups", TELLS_SIZE, NULL, 64, true, true, true},
    {"a subgroup that is not full", TELLS_SIZE, NULL, 40, true, true, false},
    {"too many subgroups to pin", TELLS_SIZE, NULL, 160},
    {"no way to pin", TELLS_SIZE, "subgroupSizeControl", 64},
    {"a subgroup's barrier", WAITS_FOR("3"), NULL, 64, true, true, true},
    {"a workgroup's barrier", WAITS_FOR("2"), NULL, 64, true, false, false},
};

static void subgroups_hold(void **state)
{
    const struct subgroup_case *row = *state;
    struct driver driver = made_up_device();
    if (row->missing)
        json_object_del(driver.offers, row->missing);
    struct words module = module_of(row->text);
    struct program program = {.stage = SpvExecutionModelGLCompute,
                              .workgroup_size = {row->width, 1, 1}};
    VkPipelineShaderStageCreateInfo stage = {.stage = VK_SHADER_STAGE_COMPUTE_BIT};
    driver_pin_subgroups(&driver, module, &program, &stage);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required = stage.pNext;
    assert_int_equal(required ? required->requiredSubgroupSize : 0, row->is_pinned ? 32 : 0);
    assert_int_equal(stage.flags != 0, row->is_full);
    assert_int_equal(driver_keeps_subgroup_size(&driver, module, &program), row->is_kept);
    json_decref(driver.offers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(environments_go_by_the_version),
                                       cmocka_unit_test(physical_memory_needs_a_layout),
                                       cmocka_unit_test(the_profile_follows_the_device)};
    return run_rows(rules, rule_holds) + run_rows(subgroups, subgroups_hold) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
