#include "tests/steps/cases.h"

static void assert_valid_for_version_of(struct spvmut_bytes module, struct spvmut_bytes original)
{
    assert_valid(module, env_lowest_vulkan(words_of(original)));
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

struct spvmut_bytes module_from(struct module_text text)
{
    char *assembly =
        format("OpCapability Shader\n%s\nOpMemoryModel %s GLSL450\n%s\n"
               "%%void = OpTypeVoid\n%%void_fn = OpTypeFunction %%void\n"
               "%%uint = OpTypeInt 32 0\n%s\n"
               "%%main = OpFunction %%void None %%void_fn\n%%entry = OpLabel\n%s\n"
               "OpReturn\nOpFunctionEnd\n%s\n",
               or_empty(text.capabilities), text.addressing ? text.addressing : "Logical",
               text.header, or_empty(text.declarations), text.body, or_empty(text.functions));
    struct spvmut_bytes module = from_assembly(assembly, text.minor_version);
    free(assembly);
    assert_valid_for_version_of(module, module);
    return module;
}

const char *joined(const char *first, const char *second)
{
    char *text = format("%s%s", first, second);
    struct spvmut_bytes kept = keep((struct spvmut_bytes){(uint8_t *)text, strlen(text) + 1});
    free(text);
    return (const char *)kept.data;
}

struct inst *first_with_op(struct module *module, SpvOp op)
{
    foreach_inst_in_module (inst, module)
        if (inst->op == op)
            return inst;
    fail_msg("there is no instruction with opcode %u", op);
    abort();
}

struct spvmut *mutator_for(const char *only, const char *steps)
{
    return mutator_with((struct spvmut_options){
        .level = strcmp(only, "shrink") ? NULL : "equivalent", .only = only, .steps = steps});
}

struct spvmut *one_step(const char *only)
{
    return mutator_for(only, "1");
}

struct spvmut_bytes after(struct spvmut *mutator, struct spvmut_bytes module, uint64_t seed)
{
    struct spvmut_bytes mutant = mutant_of(mutator, module, seed);
    assert_valid_for_version_of(mutant, mutant);
    assert_refines(module, mutant, (uint32_t)seed);
    return mutant;
}

struct spvmut_bytes shrunk(struct spvmut_bytes module)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.level = "equivalent"});
    struct spvmut_bytes small = module;
    struct spvmut_bytes smaller;
    for (uint64_t call = 0; call < SEEDS; call++)
        if (!spvmut_shrink(mutator, small.data, small.size, 100, call, &smaller))
            small = keep(smaller);
    assert_valid_for_version_of(small, module);
    assert_refines(module, small, 0);
    return small;
}

bool try_step(struct spvmut *mutator, struct spvmut_bytes module, uint64_t seed,
              struct spvmut_bytes *mutant)
{
    enum spvmut_status status =
        spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, seed, mutant);
    if (status == SPVMUT_NO_MUTANT)
        return false;
    if (status != SPVMUT_OK)
        fail_msg("seed %llu: %s", (unsigned long long)seed, last_report.text);
    *mutant = keep(*mutant);
    assert_valid_for_version_of(*mutant, module);
    assert_refines(module, *mutant, (uint32_t)seed);
    return true;
}

bool applies(struct spvmut *mutator, struct spvmut_bytes module)
{
    assert_valid_for_version_of(module, module);
    struct spvmut_bytes mutant;
    bool applied = false;
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        applied |= try_step(mutator, module, seed, &mutant);
    return applied;
}

void assert_declines(struct spvmut *mutator, struct spvmut_bytes module)
{
    assert_false(applies(mutator, module));
}

void assert_changes(struct spvmut *mutator, struct spvmut_bytes module, SpvOp op, int change,
                    enum how_often how_often)
{
    if (op == SpvOpNop) {
        assert_declines(mutator, module);
        return;
    }
    assert_valid_for_version_of(module, module);
    size_t matches = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant;
        assert_true(try_step(mutator, module, seed, &mutant));
        matches += (int)count_of_op(mutant, op) - (int)count_of_op(module, op) == change;
    }
    assert_in_range(matches, how_often == WITH_EVERY_SEED ? SEEDS : 1, SEEDS);
}

void shader_case_holds(void **state)
{
    const struct shader_case *test = *state;
    assert_changes(one_step(test->step), shader(test->declarations, test->body, test->functions),
                   test->op, test->change, WITH_SOME_SEED);
}

int run_each_row(const char *group, const void *rows, size_t count, size_t row_size,
                 CMUnitTestFunction test)
{
    struct CMUnitTest *tests = must(calloc(count, sizeof *tests));
    for (size_t i = 0; i < count; i++) {
        void *row = (char *)rows + i * row_size;
        tests[i] = (struct CMUnitTest){*(const char **)row, test, .initial_state = row};
    }
    int failed = _cmocka_run_group_tests(group, tests, count, NULL, NULL);
    free(tests);
    return failed;
}
