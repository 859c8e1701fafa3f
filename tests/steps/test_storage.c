/* The statements for memory, aggregates and images. */
#include "tests/steps/cases.h"

#include "mutator/ir/decorations.h"
#include "mutator/steps/descriptors.h"

#define FRAGMENT "OpEntryPoint Fragment %main \"main\"\nOpExecutionMode %main OriginUpperLeft\n"

static struct spvmut *writer_of(const char *only, const char *steps, const char *profile)
{
    return mutator_with((struct spvmut_options){
        .level = "valid", .only = only, .steps = steps, .profile = profile});
}

/* Races, and accesses out of bounds for any specialization, would end a run. */
static void assert_runs(struct spvmut_bytes module)
{
    assert_valid(module, "vulkan1.2");
    struct trial trial = {0};
    trial_start(&trial, words_of(module),
                (struct trial_options){.fuel = 1000000, .total_fuel = UINT64_MAX});
    for (uint32_t set = 0; set < INPUT_SETS; set += 3)
        assert_true(trial_run(&trial, (struct input_set){0, set}));
    trial_release(&trial);
}

static const struct written {
    const char *name, *step;
    SpvOp ops[4];
} written[] = {
    {"buffers", "add-buffer", {SpvOpArrayLength, SpvOpCopyLogical, SpvOpTypeMatrix}},
    {"aliases", "add-aliases", {SpvOpPtrAccessChain, SpvOpPhi, SpvOpCopyObject}},
    {"copies", "copy-aggregate", {SpvOpCopyMemory, SpvOpCopyLogical, SpvOpCompositeConstruct}},
    {"arrays", "add-array", {SpvOpSpecConstantOp, SpvOpConstantNull}},
    {"neighbours", "access-neighbours", {SpvOpIAdd}},
    {"empty structs", "add-empty-structs", {SpvOpCopyMemory, SpvOpCompositeInsert}},
    {"some parts", "use-some-parts", {SpvOpCompositeInsert}},
    {"split floats", "split-float-into-memory", {SpvOpExtInst}},
    {"storage images", "access-storage-image", {SpvOpImageRead, SpvOpImageWrite}},
    {"samples", "sample-image", {SpvOpImageFetch, SpvOpImageGather, SpvOpSampledImage}},
};

static void shape_is_written_and_defined(void **state)
{
    const struct written *shape = *state;
    struct spvmut_bytes module = module_from((struct module_text){
        4, "OpCapability VariablePointers\n", .header = COMPUTE("4"), .body = ""});
    struct spvmut *mutator = writer_of(shape->step, "2", NULL);
    size_t counts[COUNT_OF(shape->ops)] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant = mutant_of(mutator, module, seed);
        assert_runs(mutant);
        for (size_t i = 0; shape->ops[i]; i++)
            counts[i] += count_of_op(mutant, shape->ops[i]);
    }
    for (size_t i = 0; shape->ops[i]; i++)
        assert_int_not_equal(counts[i], 0);
}

static struct spvmut_bytes with_buffer(const char *entry_point, const char *decoration)
{
    const char *layout = "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"
                         "OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0\n";
    return module_from(
        (struct module_text){3, .header = joined(entry_point, joined(layout, decoration)),
                             .declarations = "%block = OpTypeStruct %uint\n"
                                             "%pointer = OpTypePointer StorageBuffer %block\n"
                                             "%buffer = OpVariable %pointer StorageBuffer\n",
                             .body = "%whole = OpLoad %block %buffer\n"});
}

static void a_buffer_is_read_only_where_nothing_can_race(void **state)
{
    struct spvmut *mutator = writer_of("read-variable", "1", NULL);
    const char *constant = "OpDecorate %buffer NonWritable\n";
    assert_runs(mutant_of(mutator, with_buffer(COMPUTE("1"), ""), 0));
    assert_runs(mutant_of(mutator, with_buffer(COMPUTE("4"), constant), 0));
    assert_declines(mutator, with_buffer(COMPUTE("4"), ""));
    assert_declines(mutator, with_buffer(FRAGMENT, ""));
    assert_declines(mutator,
                    with_buffer(COMPUTE("4"), joined(constant, "OpDecorate %buffer Aliased\n")));
}

static void a_fragment_shader_gets_no_writable_buffer(void **state)
{
    struct spvmut_bytes module =
        module_from((struct module_text){3, .header = FRAGMENT, .body = ""});
    struct spvmut *mutator = writer_of("add-buffer", "2", NULL);
    size_t buffers = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant = mutant_of(mutator, module, seed);
        assert_runs(mutant);
        struct module *edited = parsed(mutant);
        foreach_inst_in_module (inst, edited) {
            if (inst->op != SpvOpVariable || inst->words[0] != SpvStorageClassStorageBuffer)
                continue;
            assert_non_null(annotation_of_kind(inst, SpvDecorationNonWritable));
            buffers++;
        }
    }
    assert_int_not_equal(buffers, 0);
}

static void buffers_fill_the_profile_and_no_more(void **state)
{
    struct spvmut_bytes module =
        module_from((struct module_text){0, .header = COMPUTE("1"), .body = ""});
    struct spvmut *mutator = writer_of("add-buffer", "12", "vulkan1.0");
    uint64_t most = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct spvmut_bytes mutant = mutant_of(mutator, module, seed);
        assert_valid(mutant, "vulkan1.0");
        uint64_t count = descriptors_of(parsed(mutant)).of_kind[RESOURCE_STORAGE_BUFFER];
        most = count > most ? count : most;
    }
    assert_int_equal(most, 4);
}

static void no_derivative_follows_a_discard(void **state)
{
    struct spvmut_bytes module = module_from(
        (struct module_text){3, .header = FRAGMENT,
                             .declarations = "%bool = OpTypeBool\n%c = OpSpecConstantFalse %bool\n",
                             .body = SELECTION("%c", "OpKill")});
    struct spvmut *mutator = writer_of("add-derivative", "1", NULL);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct module *mutant = parsed(mutant_of(mutator, module, seed));
        foreach_inst_in_module (inst, mutant)
            if (inst->op >= SpvOpDPdx && inst->op <= SpvOpFwidthCoarse)
                assert_ptr_equal(inst->block, function_entry(inst->block->function));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_is_read_only_where_nothing_can_race),
        cmocka_unit_test(a_fragment_shader_gets_no_writable_buffer),
        cmocka_unit_test(buffers_fill_the_profile_and_no_more),
        cmocka_unit_test(no_derivative_follows_a_discard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           run_rows(written, shape_is_written_and_defined);
}
