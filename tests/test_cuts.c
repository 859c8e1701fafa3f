/* The reducer's cuts pile up on modules that earlier ones have damaged, and must survive that. */
#include "cli/reduce/cuts.h"
#include "cli/reduce/parsed.h"
#include "tests/support.h"

enum {
    MOST_CUTS = 64
};

static bool has_worked[MOST_CUTS];

/* At every `stride`-th instruction, from the end. */
static void sweep(const struct cut *cut, uint32_t variant, struct words original, uint32_t stride)
{
    static struct parsed parsed;
    struct module *module = parsed_load(&parsed, original);
    assert_non_null(module);
    inst_list sites = {0};
    foreach_inst_in_module (inst, module)
        list_push(module->arena, &sites, inst);
    bool has_cut = false;
    for (uint32_t i = sites.count; i--;)
        if (i % stride == 0 && !inst_is_removed(sites.at[i]))
            has_cut |= cut->apply(module, sites.at[i], variant);
    struct test_case result = {parsed_emit(module)};
    if (!has_cut)
        assert_true(words_are_equal(result.module, original));
    else if (!has_worked[cut - cuts])
        has_worked[cut - cuts] = test_case_validate(&result);
}

static void each_cut_gives_a_valid_module_somewhere(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){.steps = "60"});
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < count; i++) {
        struct words module = words_of(mutant_of(mutator, all[i].bytes, i));
        for (const struct cut *cut = cuts; cut->apply; cut++)
            for (uint32_t stride = 1; stride < 200; stride = 7 * stride + 4)
                sweep(cut, (uint32_t)(i % cut->variants), module, stride);
    }
    for (const struct cut *cut = cuts; cut->apply; cut++)
        if (!has_worked[cut - cuts])
            fail_msg("cut %td never does", cut - cuts);
    spvmut_destroy(mutator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_cut_gives_a_valid_module_somewhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
