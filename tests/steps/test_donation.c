/* Donated code, spare calls and irrelevant values. */
#include "mutator/analysis/irrelevance.h"
#include "tests/steps/cases.h"

#define LOOP(body) LOOP_OF(body, "OpBranch %header")
#define BRANCH_ON(value) "%t = OpIEqual %bool " value " %1u\n" SELECTION("%t", "OpBranch %fi")

/* A donor lasts for one mutation. */
static struct spvmut *donating(const char *step, struct spvmut_bytes donor)
{
    struct spvmut *mutator = one_step(step);
    spvmut_set_donor(mutator, donor.data, donor.size);
    return mutator;
}

static bool donates(const char *step, struct spvmut_bytes donor, struct spvmut_bytes module)
{
    struct spvmut_bytes mutant;
    bool donated = false;
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        donated |= try_step(donating(step, donor), module, seed, &mutant);
    return donated;
}

static void hazards_are_guarded(void **state)
{
    static const char *const bodies[] = {
        "%y = OpUDiv %uint %x %0u\nOpReturn",
        "%min = OpShiftLeftLogical %uint %1u %31u\n%y = OpSDiv %uint %min %ones\nOpReturn",
        "%y = OpShiftLeftLogical %uint %x %ones\n" BRANCH_ON("%y") "OpReturn",
        "%y = OpSRem %uint %ones %2u\n" BRANCH_ON("%y") "OpReturn",
        "%y = OpBitFieldUExtract %uint %ones %31u %31u\n" BRANCH_ON("%y") "OpReturn",
        "%y = OpUndef %uint\n" BRANCH_ON("%y") "OpReturn",
        "%y = OpLoad %uint %v\n" BRANCH_ON("%y") "OpReturn",
        "%y = OpConvertFToU %uint %huge\nOpReturn",
        "%i = OpNot %uint %2u\n%q = OpAccessChain %global %w %i\nOpStore %q %x\nOpReturn",
        LOOP("OpBranchConditional %true %latch %end") "OpReturn",
        "OpUnreachable",
    };
    struct spvmut_bytes module = seed_named("defined-bits.comp.spv");
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        struct spvmut_bytes donor = shader(
            GLOBAL "%31u = OpConstant %uint 31\n%ones = OpConstant %uint 0xffffffff\n"
                   "%float = OpTypeFloat 32\n%huge = OpConstant %float 1e30\n" PRIVATE_PAIR("%w"),
            bodies[i], "");
        assert_valid(donor, "vulkan1.1");
        assert_true(assert_refines(
            module, after(donating("donate-livesafe-function", donor), module, 0), 0));
    }
}

static void a_loop_with_no_exit_to_force_is_only_donated_dead(void **state)
{
    struct spvmut_bytes module = seed_named("defined-bits.comp.spv");
    struct spvmut_bytes donor = shader("", LOOP("OpBranch %latch") "OpUnreachable", "");
    module = after(one_step("dead-block"), module, 0);
    assert_false(donates("donate-livesafe-function", donor, module));
    assert_true(donates("donate-dead-function", donor, module));
}

static void every_seed_is_a_donor_within_the_original_profile(void **state)
{
    struct spvmut *mutator = mutator_with((struct spvmut_options){
        .only = "donate-livesafe-function", .steps = "1", .profile = "original"});
    struct spvmut_bytes module = seed_named("defined-bits.comp.spv");
    size_t count;
    const struct seed *all = seeds(&count);
    size_t donated = 0;
    for (size_t i = 0; i < count; i++) {
        struct spvmut_bytes mutant;
        spvmut_set_donor(mutator, all[i].bytes.data, all[i].bytes.size);
        if (!try_step(mutator, module, i, &mutant))
            continue;
        donated++;
        assert_valid(mutant, "vulkan1.0");
        assert_int_equal(count_of_op(mutant, SpvOpCapability),
                         count_of_op(module, SpvOpCapability));
        assert_true(assert_refines(module, mutant, 0));
    }
    assert_true(donated * 10 >= count * 9);
}

static void a_donor_whose_definitions_do_not_dominate_is_declined(void **state)
{
    struct spvmut_bytes donor = shader(
        "", SELECTION("%c", "%y = OpNot %uint %x\nOpBranch %fi") "%z = OpNot %uint %y\nOpReturn",
        "");
    assert_false(donates("donate-livesafe-function", donor, seed_named("defined-bits.comp.spv")));
}

static void damaged_donors_break_no_rule_of_the_checker(void **state)
{
    struct spvmut *mutator = mutator_for("dead-block,donation", "6");
    struct spvmut_bytes module = keep(seed_named("defined-gcd.comp.spv"));
    size_t count;
    const struct seed *all = seeds(&count);
    for (uint64_t round = 0; round < 10000; round++) {
        struct random random = {round};
        struct words donor = words_of(all[round % count].bytes);
        uint32_t *word = &donor.at[random_below(&random, (uint32_t)donor.count)];
        uint32_t intact = *word;
        *word = intact >> SpvWordCountShift ? intact ^ random_below(&random, 256)
                                            : random_below(&random, donor.at[3]);
        spvmut_set_donor(mutator, donor.at, donor.count * sizeof *donor.at);
        struct spvmut_bytes mutant;
        if (spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, round, &mutant))
            fail_msg("round %u: %s", (unsigned)round, last_report.text);
        *word = intact;
    }
}

static void a_dead_call_makes_no_cycle(void **state)
{
    struct spvmut *mutator = mutator_for("dead-block,call-in-dead-block", "60");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant = after(mutator, seed_named("defined-calls.comp.spv"), seed);
        assert_valid(mutant, "vulkan1.0");
    }
}

static void an_inlined_donation_shrinks_away(void **state)
{
    struct spvmut_bytes seed = seed_named("defined-bits.comp.spv");
    struct spvmut_bytes donor = seed_named("defined-sort.comp.spv");
    struct spvmut_bytes module = after(donating("donate-livesafe-function", donor), seed, 0);
    module = after(one_step("inline-call"), module, 0);
    assert_true(count_of_op(module, SpvOpLoopMerge) > 0);
    module = shrunk(module);
    assert_int_equal(count_of_op(module, SpvOpLoopMerge), 0);
    assert_true(assert_refines(seed, module, 0));
}

static void a_call_with_an_effect_stays(void **state)
{
    const char *body = "%r = OpFunctionCall %uint %f %x\nOpReturn";
    struct spvmut_bytes pure = shader(UNARY_TYPE, body, UNARY("OpReturnValue %p"));
    struct spvmut_bytes writer =
        shader(GLOBAL UNARY_TYPE, body, UNARY("OpStore %v %p\nOpReturnValue %p"));
    assert_true(applies(one_step("remove-spare-call"), pure));
    assert_declines(one_step("remove-spare-call"), writer);
}

/* Each case is about the one use of %y. Whatever BRANCH_ON reads is relevant. */
static void irrelevance_follows_the_value(void **state)
{
    static const struct {
        const char *body, *callee;
        bool is_irrelevant;
    } cases[] = {
        {"%z = OpSelect %uint %true %x %y\n" BRANCH_ON("%z"), "", true},
        {"%z = OpSelect %uint %false %x %y\n" BRANCH_ON("%z"), "", false},
        {"%z = OpSelect %uint %c %x %y\n" BRANCH_ON("%z"), "", false},
        {"%z = OpIAdd %uint %x %y\nOpStore %v %z\n", "", true},
        {"%z = OpUDiv %uint %x %y\n", "", false},
        {"OpStore %v %y\n%z = OpLoad %uint %v\n" BRANCH_ON("%z"), "", false},
        {"%z = OpFunctionCall %uint %f %y\n", UNARY("OpReturnValue %1u"), true},
        {"%z = OpFunctionCall %uint %f %y\n", UNARY("OpReturnValue %p"), false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *body = format("%%y = OpNot %%uint %%x\n%sOpReturn", cases[i].body);
        struct module *module = parsed(shader(GLOBAL UNARY_TYPE, body, cases[i].callee));
        free(body);
        struct inst *y = first_with_op(module, SpvOpNot);
        assert_int_equal(use_is_irrelevant(y->uses), cases[i].is_irrelevant);
    }
}

static void what_a_synonym_is_made_from_is_relevant(void **state)
{
    struct module *module = parsed(shader("", "%y = OpCopyObject %uint %x\nOpReturn", ""));
    struct inst *y = first_with_op(module, SpvOpCopyObject);
    assert_true(use_is_irrelevant(y->operands));
    facts_record_equal(module, operand(y, 0), y);
    assert_false(use_is_irrelevant(y->operands));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hazards_are_guarded),
        cmocka_unit_test(a_loop_with_no_exit_to_force_is_only_donated_dead),
        cmocka_unit_test(every_seed_is_a_donor_within_the_original_profile),
        cmocka_unit_test(a_donor_whose_definitions_do_not_dominate_is_declined),
        cmocka_unit_test(damaged_donors_break_no_rule_of_the_checker),
        cmocka_unit_test(a_dead_call_makes_no_cycle),
        cmocka_unit_test(an_inlined_donation_shrinks_away),
        cmocka_unit_test(a_call_with_an_effect_stays),
        cmocka_unit_test(irrelevance_follows_the_value),
        cmocka_unit_test(what_a_synonym_is_made_from_is_relevant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
