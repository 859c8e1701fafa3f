/* The statements that write control flow and calls: their traps, and the forms that they reach. */
#include "mutator/profiles/profiles.h"
#include "mutator/steps/flow/loop_shape.h"
#include "tests/steps/cases.h"

extern const struct step step_add_loop, step_add_function, step_add_switch;

enum {
    MODULES = 200,
    MOST_STEPS = 24,
};

static struct spvmut_bytes workgroup_of_four(void)
{
    return module_from((struct module_text){.minor_version = 5,
                                            .capabilities = "OpCapability Int8\nOpCapability Int64",
                                            .header = COMPUTE("4"),
                                            .body = ""});
}

static bool plan_goes_on(struct count_plan plan, uint64_t count, uint32_t width)
{
    bool is_signed = plan.goes_on == SpvOpSLessThan || plan.goes_on == SpvOpSLessThanEqual ||
                     plan.goes_on == SpvOpSGreaterThan || plan.goes_on == SpvOpSGreaterThanEqual;
    uint64_t sign = (uint64_t)is_signed << (width - 1);
    uint64_t a = (count ^ sign) & low_bits(width);
    uint64_t b = (plan.bound ^ sign) & low_bits(width);
    switch (plan.goes_on) {
    case SpvOpSLessThan:
    case SpvOpULessThan:
        return a < b;
    case SpvOpSLessThanEqual:
    case SpvOpULessThanEqual:
        return a <= b;
    case SpvOpSGreaterThan:
    case SpvOpUGreaterThan:
        return a > b;
    case SpvOpSGreaterThanEqual:
    case SpvOpUGreaterThanEqual:
        return a >= b;
    default:
        return a != b;
    }
}

static void a_counter_takes_its_steps_at_any_width(void **state)
{
    struct step_context cx = {0};
    for (uint32_t i = 0; i < 40000; i++) {
        uint32_t width = 8U << i % 4;
        uint32_t steps = i % (MOST_STEPS + 1);
        struct count_plan plan = pick_count_plan(&cx, steps, width);
        uint64_t count = plan.start;
        for (uint32_t step = 0; step < steps; step++) {
            assert_true(plan_goes_on(plan, count, width));
            count += plan.rises ? plan.stride : 0 - (uint64_t)plan.stride;
        }
        assert_false(plan_goes_on(plan, count, width));
    }
}

/* A statement that puts a barrier wherever the writer says that no invocations have parted. */
static bool ignores_divergence;

static bool write_barrier(struct writer *w)
{
    if (w->at.may_diverge && !ignores_divergence)
        return false;
    struct inst *workgroup = constant_uint32(w->module, SpvScopeWorkgroup);
    build(&w->b, SpvOpControlBarrier, NULL, ID(workgroup), ID(workgroup),
          ID(constant_uint32(w->module, 0)));
    return true;
}

static struct spvmut_bytes flow_with_barriers(struct spvmut_bytes empty, uint64_t seed)
{
    static const struct step barrier = {.write = write_barrier};
    static const struct listed_step listed_barrier = {.step = &barrier};
    const struct step *outermost[] = {&step_add_loop, &step_add_function, &step_add_switch};
    struct module *module = parsed(empty);
    step_choices statements = {0};
    for (uint32_t i = 0; i < step_count; i++)
        if (!strcmp(step_list[i].family, "flow")) {
            list_push(module->arena, &statements, &step_list[i]);
            list_push(module->arena, &statements, &listed_barrier);
        }
    struct profile profile;
    assert_true(profile_set_built_in(module->arena, &profile, "any"));
    struct step_context cx = {.module = module,
                              .budget = &default_budget,
                              .profile = &profile,
                              .statements = &statements,
                              .step = outermost[seed % COUNT_OF(outermost)],
                              .random = {seed}};
    assert_true(apply_statement(&cx, first_with_op(module, SpvOpReturn)));
    uint32_t *words = arena_array(module->arena, uint32_t, module->word_count);
    module_emit(module, words);
    return (struct spvmut_bytes){(uint8_t *)words, module->word_count * sizeof *words};
}

static uint32_t count_undefined_with_barriers(void)
{
    struct spvmut_bytes empty = workgroup_of_four();
    struct trial trial = {0};
    uint32_t undefined = 0;
    size_t barriers = 0;
    for (uint64_t seed = 0; seed < 5 * MODULES; seed++) {
        struct spvmut_bytes module = flow_with_barriers(empty, seed);
        barriers += count_of_op(module, SpvOpControlBarrier);
        trial_start(&trial, words_of(module), (struct trial_options){.fuel = 1000000});
        undefined += !trial_run(&trial, first_set_for(words_of(module), 0));
    }
    trial_release(&trial);
    assert_true(barriers > MODULES);
    return undefined;
}

static void invocations_part_only_where_the_writer_says(void **state)
{
    ignores_divergence = false;
    assert_int_equal(count_undefined_with_barriers(), 0);
    ignores_divergence = true;
    assert_int_not_equal(count_undefined_with_barriers(), 0);
}

static bool is_single_block_loop(const struct inst *inst)
{
    return inst->op == SpvOpLoopMerge && continue_target_of(inst->block) == inst->block;
}

static bool lacks_preheader(const struct inst *inst)
{
    return inst->op == SpvOpLoopMerge && block_predecessors(inst->block).count > 2;
}

static bool has_early_continue(const struct inst *inst)
{
    return inst->op == SpvOpLoopMerge && !is_single_block_loop(inst) &&
           block_predecessors(continue_target_of(inst->block)).count > 1;
}

static bool is_return_from_loop(const struct inst *inst)
{
    return inst->op == SpvOpReturnValue && nest_of(inst->block)->loop;
}

static bool falls_through(const struct inst *inst)
{
    if (inst->op == SpvOpSwitch)
        foreach_successor (arm, inst->block)
            if (arm != merge_block_of(inst->block) && block_predecessors(arm).count > 1)
                return true;
    return false;
}

static bool is_wide_switch(const struct inst *inst)
{
    return inst->op == SpvOpSwitch && type_width(operand(inst, 0)->type) == 64;
}

static bool is_aliased_parameter(const struct inst *inst)
{
    return inst->op == SpvOpFunctionParameter && annotation_of_kind(inst, SpvDecorationAliased);
}

static bool has_two_subscripts(const struct inst *inst)
{
    return inst->op == SpvOpAccessChain && inst->word_count == 3 &&
           operand(inst, 1)->op == SpvOpPhi && operand(inst, 2)->op == SpvOpPhi;
}

static bool is_past_many_phis(const struct inst *inst)
{
    uint32_t phis = 0;
    for (; inst->op == SpvOpPhi; inst = inst->prev)
        phis += type_lanes(inst->type);
    return phis >= 60;
}

static const struct form {
    const char *name, *steps;
    inst_test *test;
} forms[] = {
    {"a loop of one block", "add-loop", is_single_block_loop},
    {"a loop with no preheader", "add-loop", lacks_preheader},
    {"a continue", "add-loop,add-branch", has_early_continue},
    {"a return from inside a loop", "add-function,add-loop", is_return_from_loop},
    {"a case that falls through", "add-switch", falls_through},
    {"a switch on 64 bits", "add-switch", is_wide_switch},
    {"a variable that a callee reaches in two ways", "add-function", is_aliased_parameter},
    {"nested loops over an array of arrays", "add-array-loops", has_two_subscripts},
    {"many values carried round a loop", "add-register-pressure", is_past_many_phis},
};

static void form_is_reached(void **state)
{
    const struct form *form = *state;
    struct spvmut_bytes empty = workgroup_of_four();
    struct spvmut *mutator =
        mutator_with((struct spvmut_options){.level = "valid", .only = form->steps, .steps = "2"});
    bool is_reached = false;
    for (uint64_t seed = 0; seed < MODULES && (seed < SEEDS || !is_reached); seed++) {
        struct spvmut_bytes mutant = mutant_of(mutator, empty, seed);
        assert_valid(mutant, "vulkan1.2");
        assert_true(assert_stays_defined(empty, mutant, (uint32_t)seed));
        struct module *module = parsed(mutant);
        foreach_inst_in_module (inst, module)
            is_reached |= form->test(inst);
    }
    assert_true(is_reached);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_counter_takes_its_steps_at_any_width),
        cmocka_unit_test(invocations_part_only_where_the_writer_says),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    failed += run_rows(forms, form_is_reached);
    return failed;
}
