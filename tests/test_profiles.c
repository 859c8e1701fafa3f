/* Profiles: each bound holds, is needed, survives a log, and is read as users save it. */
#include "mutator/profiles/profiles.h"
#include "mutator/steps/step.h"
#include "tests/steps/cases.h"

#include <unistd.h>

#define START PROFILE_START "\n"
#define PATH "a test profile.txt"
#define TIGHT                                                                                      \
    START "version 1.4\ncapability Int16\nlimit shared-bytes 0\nlimit sets 2\n"                    \
          "limit storage-buffers 3\nlimit uniform-buffers 2\n"                                     \
          "limit fragment-outputs 2\nlimit varyings 8\n"
#define DEMANDING_STEPS                                                                            \
    "raise-version,add-unused-resource,add-unused-stage-variable,load-known-constant,"             \
    "route-through-atomic,route-through-subgroup,expect-value,select-pointer,annotate-variable"

static jmp_buf out_of_memory;
static struct arena arena = {.out_of_memory = &out_of_memory};

static struct profile loaded(const char *option)
{
    struct profile profile;
    struct problem problem;
    if (!profile_load(&arena, &profile, option, &problem))
        fail_msg("%s", problem.text);
    return profile;
}

static bool lists_capability(const struct profile *profile, uint32_t capability)
{
    return profile->capabilities[capability / 8] >> capability % 8 & 1;
}

static bool lists_extension(const struct profile *profile, const char *name)
{
    for (uint32_t i = 0; i < profile->extensions.count; i++)
        if (!strcmp(profile->extensions.at[i], name))
            return true;
    return false;
}

static struct spvmut_bytes marked(struct spvmut_bytes module, const char *env)
{
    struct spvmut_settings settings = {0};
    static struct spvmut *marker;
    marker = marker ? marker : mutator_with((struct spvmut_options){0});
    snprintf(settings.env, sizeof settings.env, "%s", env);
    assert_int_equal(spvmut_write_settings(marker, module.data, module.size, &settings, &module),
                     SPVMUT_OK);
    return keep(module);
}

enum demand {
    VERSION,
    UNLISTED_CAPABILITIES,
    UNLISTED_EXTENSIONS,
    SHARED_VARIABLES,
    STORAGE_BUFFERS,
    UNIFORM_BUFFERS,
    SETS,
    FRAGMENT_OUTPUTS,
    VARYINGS,
    DEMAND_COUNT
};

struct demands {
    uint32_t of[DEMAND_COUNT];
};

static void note_end(uint32_t *end, const struct inst *variable, SpvDecoration decoration)
{
    uint32_t literal = decoration_literal_of(variable, decoration);
    if (literal != NO_LITERAL && literal >= *end)
        *end = literal + 1;
}

static void note_variable(struct demands *demands, const struct inst *variable, bool is_fragment)
{
    uint32_t storage = variable->words[0];
    bool is_old_style = annotation_of_kind(type_pointee(variable->type), SpvDecorationBufferBlock);
    demands->of[SHARED_VARIABLES] += storage == SpvStorageClassWorkgroup;
    demands->of[STORAGE_BUFFERS] += storage == SpvStorageClassStorageBuffer || is_old_style;
    demands->of[UNIFORM_BUFFERS] += storage == SpvStorageClassUniform && !is_old_style;
    note_end(&demands->of[SETS], variable, SpvDecorationDescriptorSet);
    bool is_attachment = is_fragment && storage == SpvStorageClassOutput;
    note_end(&demands->of[is_attachment ? FRAGMENT_OUTPUTS : VARYINGS], variable,
             SpvDecorationLocation);
}

static struct demands demands_of(struct spvmut_bytes bytes, const struct profile *profile)
{
    struct module *module = parsed(bytes);
    struct demands demands = {.of[VERSION] = module->version};
    bool is_fragment =
        first_with_op(module, SpvOpEntryPoint)->words[0] == SpvExecutionModelFragment;
    foreach_inst_in_module (inst, module) {
        if (inst->op == SpvOpCapability)
            demands.of[UNLISTED_CAPABILITIES] += !lists_capability(profile, inst->words[0]);
        else if (inst->op == SpvOpExtension)
            demands.of[UNLISTED_EXTENSIONS] += !lists_extension(profile, (const char *)inst->words);
        else if (inst->op == SpvOpVariable)
            note_variable(&demands, inst, is_fragment);
    }
    return demands;
}

/* A bit for each demand that some chain takes past both the profile and its seed. */
static uint32_t excesses(const char *mutated_under, const char *judged_by)
{
    struct profile profile = loaded(judged_by);
    const struct profile_limits *limits = &profile.limits;
    const uint32_t bounds[DEMAND_COUNT] = {
        [VERSION] = profile.version,
        [SHARED_VARIABLES] = limits->shared_bytes / 4,
        [STORAGE_BUFFERS] = limits->storage_buffers,
        [UNIFORM_BUFFERS] = limits->uniform_buffers,
        [SETS] = limits->sets,
        [FRAGMENT_OUTPUTS] = limits->fragment_outputs,
        [VARYINGS] = limits->varyings,
    };
    const struct spvmut_options chains[] = {
        {.steps = "60", .profile = mutated_under},
        {.steps = "40", .profile = mutated_under, .only = "add-unused-stage-variable,split-block"},
        {.steps = "60", .profile = mutated_under, .only = DEMANDING_STEPS ",split-block"},
    };
    uint32_t found = 0;
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t chain = 0; chain < COUNT_OF(chains); chain++) {
        struct spvmut *mutator = spvmut_create(&chains[chain]);
        assert_non_null(mutator);
        for (size_t i = 0; i < count; i++) {
            struct spvmut_bytes mutant = mutant_of(mutator, marked(all[i].bytes, ""), i);
            struct demands before = demands_of(all[i].bytes, &profile);
            struct demands now = demands_of(mutant, &profile);
            for (uint32_t d = 0; d < DEMAND_COUNT; d++)
                found |= (uint32_t)(now.of[d] > before.of[d] && now.of[d] > bounds[d]) << d;
        }
        spvmut_destroy(mutator);
    }
    return found;
}

static void chains_stay_within_their_profile(void **state)
{
    static const char *const profiles[] = {"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3",
                                           "vulkan1.4", "webgpu",    (TIGHT)};
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        assert_int_equal(excesses(profiles[i], profiles[i]), 0);
}

static void chains_under_any_pass_every_bound(void **state)
{
    assert_int_equal(excesses("any", TIGHT), (1U << DEMAND_COUNT) - 1);
}

static bool applies_under(const char *profile, const char *step, struct spvmut_bytes module)
{
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.only = step, .steps = "1", .profile = profile});
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant;
        if (spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed, &mutant) ==
            SPVMUT_OK) {
            assert_valid(mutant, "vulkan1.2");
            return true;
        }
    }
    return false;
}

static void a_step_needs_all_that_it_adds(void **state)
{
    static const struct {
        const char *step, *with, *without;
    } rows[] = {
        {"expect-value", "vulkan1.4", "vulkan1.3"},
        {"expect-value", START "capability 5629\nextension SPV_Z SPV_KHR_expect_assume SPV_A",
         START "capability ExpectAssumeKHR"},
        {"expect-value", "any", START "extension SPV_KHR_expect_assume"},
        {"route-through-subgroup", "vulkan1.4", "webgpu"},
        {"raise-version", "vulkan1.2", "vulkan1.1"},
        {"route-through-atomic", START "limit shared-bytes 8", START "limit shared-bytes 4"},
        {"load-known-constant", START "limit sets 4", START "limit sets 3"},
        {"load-known-constant", START "limit uniform-buffers 1", START "limit uniform-buffers 0"},
    };
    struct spvmut_bytes module = module_from((struct module_text){
        .minor_version = 3,
        .header = COMPUTE("1"),
        .declarations = "%one = OpConstant %uint 1\n",
        .body = "%two = OpIAdd %uint %one %one\n%four = OpIAdd %uint %two %two\n"});
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!applies_under(rows[i].with, rows[i].step, module) ||
            applies_under(rows[i].without, rows[i].step, module))
            fail_msg("row %zu, %s", i, rows[i].step);
}

static void descriptors_count_by_kind(void **state)
{
    struct module *module = parsed(module_from((struct module_text){
        .header = COMPUTE("1") "OpDecorate %v DescriptorSet 0\nOpDecorate %v Binding 0\n",
        .declarations = "%three = OpConstant %uint 3\n"
                        "%image = OpTypeImage %uint 2D 0 0 0 1 Unknown\n"
                        "%both = OpTypeSampledImage %image\n%array = OpTypeArray %both %three\n"
                        "%pointer = OpTypePointer UniformConstant %array\n"
                        "%v = OpVariable %pointer UniformConstant\n",
        .body = ""}));
    static const uint32_t room[RESOURCE_KIND_COUNT] = {
        [RESOURCE_STORAGE_BUFFER] = 4, [RESOURCE_UNIFORM_BUFFER] = 12,
        [RESOURCE_SAMPLED_IMAGE] = 13, [RESOURCE_STORAGE_IMAGE] = 4,
        [RESOURCE_SAMPLER] = 2,        [RESOURCE_COMBINED_SAMPLER] = 2};
    struct profile profile = loaded(START "limit samplers 5");
    struct profile original = loaded("original");
    struct profile webgpu = loaded("webgpu");
    for (enum resource_kind kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
        assert_true(profile_has_room_for(&profile, module, kind, room[kind]));
        assert_false(profile_has_room_for(&profile, module, kind, room[kind] + 1));
        assert_false(profile_has_room_for(&original, module, kind, 1));
        assert_int_equal(profile_has_room_for(&webgpu, module, kind, 1),
                         kind != RESOURCE_COMBINED_SAMPLER);
    }
}

static void the_environment_bounds_every_profile(void **state)
{
    struct spvmut_bytes module =
        module_from((struct module_text){.header = COMPUTE("1"), .body = ""});
    assert_true(applies_under("any", "raise-version", marked(module, "vulkan1.1")));
    assert_false(applies_under("vulkan1.4", "raise-version", marked(module, "vulkan1.0")));

    struct profile any = loaded("any");
    struct module *vulkan = parsed(marked(module, "vulkan1.0"));
    const struct requirement doubles = {SpvCapabilityFloat64};
    profile_narrow_to_env(&any, vulkan);
    assert_true(profile_allows(&any, vulkan, doubles));
    assert_false(profile_allows(&any, vulkan, (struct requirement){SpvCapabilityLinkage}));
    assert_false(profile_allows(&any, vulkan, (struct requirement){SpvCapabilityGroupNonUniform}));
    struct module *opengl = parsed(marked(module, "opengl4.5"));
    profile_narrow_to_env(&any, opengl);
    assert_false(profile_allows(&any, opengl, doubles));
}

static void save(const char *text, size_t size)
{
    assert_true(write_file(PATH, text, size));
}

static void a_log_replays_without_the_file(void **state)
{
    char text[1024];
    save(text, (size_t)sprintf(text, TIGHT "capability%400s\n", "GroupNonUniformShuffle"));
    const char *const profiles[] = {PATH, "webgpu", "original", "any"};
    struct spvmut_bytes module = seed_named("defined-sort.comp.spv");
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        struct spvmut *mutator = mutator_with((struct spvmut_options){
            .steps = "40", .only = DEMANDING_STEPS ",split-block", .profile = profiles[i]});
        unlink(PATH);
        struct spvmut_bytes mutant = mutant_of(mutator, module, 1);
        struct spvmut *other = mutator_with((struct spvmut_options){.profile = "vulkan1.2"});
        struct spvmut_bytes again;
        assert_int_equal(
            spvmut_replay(other, module.data, module.size, spvmut_log(mutator), &again), SPVMUT_OK);
        assert_true(same_bytes(mutant, again));
    }
}

static void assert_is_the_saved_profile(void)
{
    struct profile profile = loaded(PATH);
    assert_int_equal(profile.version, SPIRV_VERSION(1, 5));
    assert_true(lists_capability(&profile, SpvCapabilityInt64));
    assert_true(lists_capability(&profile, SpvCapabilityShaderNonUniform));
    assert_false(lists_capability(&profile, SpvCapabilityInt8));
    assert_true(profile_lacks(&profile, LACKS_TEXEL_BUFFERS));
    assert_false(profile_lacks(&profile, LACKS_DESCRIPTOR_ARRAYS));
    assert_int_equal(profile.limits.sets, 7);
    assert_int_equal(profile.limits.invocations, 128);
    unlink(PATH);
}

static void files_open_as_users_save_them(void **state)
{
    static const char text[] =
        "\xef\xbb\xbf# mine\r\n\r\n spvmut-profile\t1 \r\nversion 1.5\rlacks texel-buffers\n"
        "capability  Int64 NotYetInvented 4000000000 ShaderNonUniformEXT # Int8\r\nlimit sets 7";
    save(text, sizeof text - 1);
    assert_is_the_saved_profile();

    for (size_t low = 0; low < 2; low++) {
        char wide[2 * sizeof text] = {0};
        wide[low] = '\xff';
        wide[1 - low] = '\xfe';
        size_t size = 2;
        for (const char *at = text + 3; *at; at++, size += 2)
            wide[size + low] = *at;
        save(wide, size);
        assert_is_the_saved_profile();
    }
}

static void assert_refused(const char *option, const char *why)
{
    struct profile profile;
    struct problem problem;
    assert_false(profile_load(&arena, &profile, option, &problem));
    if (!strstr(problem.text, why))
        fail_msg("'%s' lacks '%s'", problem.text, why);
}

static void errors_name_the_file_and_line(void **state)
{
    static const char *const rows[][2] = {
        {"", PATH ": it is empty"},
        {"version 1.3", PATH ": line 1: a profile starts"},
        {"spvmut-profile 2", "format 1, not '2'"},
        {START "\r\ncapabilities Int8", PATH ": line 3: 'capabilities' is not"},
        {START "version 13", "line 2: version takes"},
        {START "limit set 1", "no limit 'set'"},
        {START "limit sets -1", "sets takes one"},
        {START "limit sets", "sets takes one"},
        {START "lacks texels", "'texels'"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        save(rows[i][0], strlen(rows[i][0]));
        assert_refused(PATH, rows[i][1]);
    }
    save("\3\2\x23\7\0", 5);
    assert_refused(PATH, "no text");
    unlink(PATH);
    assert_refused("vulkan1.9", "vulkan1.9: No such file or directory (choose any,");
    assert_refused(".", "cannot read it");
    assert_refused(START "nonsense", "line 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chains_stay_within_their_profile),
        cmocka_unit_test(chains_under_any_pass_every_bound),
        cmocka_unit_test(a_step_needs_all_that_it_adds),
        cmocka_unit_test(descriptors_count_by_kind),
        cmocka_unit_test(the_environment_bounds_every_profile),
        cmocka_unit_test(a_log_replays_without_the_file),
        cmocka_unit_test(files_open_as_users_save_them),
        cmocka_unit_test(errors_name_the_file_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
