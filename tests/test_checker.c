/* Each part of the checker fires on a planted fault, and names the step. */
#include "mutator/edit/blocks.h"
#include "tests/support.h"

/* Each fault is planted at the phi of this loop's header. */
static const char loop[] = "OpBranch %header\n"
                           "%header = OpLabel\n"
                           "%i = OpPhi %uint %0u %entry %next %latch\n"
                           "OpLoopMerge %end %latch None\nOpBranchConditional %c %body %end\n"
                           "%body = OpLabel\n%twice = OpIAdd %uint %i %i\nOpBranch %latch\n"
                           "%latch = OpLabel\n%next = OpIAdd %uint %twice %1u\nOpBranch %header\n"
                           "%end = OpLabel\nOpReturn";

static void nothing(struct step_context *cx, struct inst *phi)
{
}

static void break_the_list(struct step_context *cx, struct inst *phi)
{
    phi->prev = phi;
}

static void write_an_id_past_its_use(struct step_context *cx, struct inst *phi)
{
    phi->words[0] = phi->id;
}

static void remove_a_used_value(struct step_context *cx, struct inst *phi)
{
    inst_remove(cx->module, operand(phi, 2));
}

static void forget_a_phi_source(struct step_context *cx, struct inst *phi)
{
    inst_remove_operands(cx->module, phi, 0, 2);
}

static void use_a_later_value(struct step_context *cx, struct inst *phi)
{
    use_replace(&phi->operands[0], operand(phi, 2));
}

static void build_before_a_phi(struct step_context *cx, struct inst *phi)
{
    struct builder b = builder_before(phi);
    build(&b, SpvOpNot, phi->type, ID(operand(phi, 0)));
}

static void add_an_edge_unannounced(struct step_context *cx, struct inst *phi)
{
    struct block *latch = continue_target_of(phi->block);
    struct block *end = merge_block_of(phi->block);
    struct inst *condition = operand(phi->block->last, 0);
    inst_rewrite(cx->module, latch->last, SpvOpBranchConditional,
                 ARGS(ID(condition), ID(phi->block->label), ID(end->label)));
    inst_rewrite(cx->module, phi->block->last, SpvOpBranch, ARGS(ID(operand(phi->block->last, 1))));
}

static void spoil_dominance_numbers(struct step_context *cx, struct inst *phi)
{
    phi->block->dominance.exit = phi->block->dominance.gap_end;
}

static void spoil_constructs(struct step_context *cx, struct inst *phi)
{
    continue_target_of(phi->block)->nest.in_continue = false;
}

static void move_a_block_past_its_child(struct step_context *cx, struct inst *phi)
{
    inst_splice_after(phi->block->label, phi->block->last, block_next(phi->block)->last);
}

static void equate_different_types(struct step_context *cx, struct inst *phi)
{
    facts_record_equal(cx->module, phi, operand(phi->block->last, 0));
}

static void lengthen_a_loop_unannounced(struct step_context *cx, struct inst *phi)
{
    phi->block->trips *= 2;
    phi->block->function->has_constructs = false;
}

static void grow_without_asking(struct step_context *cx, struct inst *phi)
{
    split_before(operand(phi, 2));
}

static const struct fault {
    void (*plant)(struct step_context *cx, struct inst *phi);
    const char *report;
} faults[] = {
    {break_the_list, "breaks the list"},
    {write_an_id_past_its_use, "disagrees with its use"},
    {remove_a_used_value, "uses a removed instruction"},
    {forget_a_phi_source, "disagrees with its predecessors"},
    {use_a_later_value, "does not dominate its use"},
    {build_before_a_phi, "not at the start of its block"},
    {add_an_edge_unannounced, "stale dominator"},
    {spoil_dominance_numbers, "stale dominance numbers"},
    {spoil_constructs, "stale constructs"},
    {move_a_block_past_its_child, "comes before its dominator"},
    {equate_different_types, "wrong set of synonyms"},
    {lengthen_a_loop_unannounced, "above its bound"},
    {grow_without_asking, "more than the budget allowed"},
};

static const struct fault *planted;
static bool declines;

static bool planted_step(struct step_context *cx, struct inst *site)
{
    planted->plant(cx, site);
    return !declines;
}

static enum spvmut_status run_planted(const struct fault *fault)
{
    static const struct step step = {.weight = 1, .sites = site_is_phi, .apply = planted_step};
    static const struct listed_step listed = {"test", "planted-step", &step};
    struct spvmut *mutator = mutator_with((struct spvmut_options){.steps = "1"});
    mutator->menu = (struct menu){0};
    menu_add(&mutator->options, &mutator->menu, &listed);
    planted = fault;
    struct spvmut_bytes module = shader("", loop, "");
    return spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, 0, &module);
}

static void a_harmless_step_passes(void **state)
{
    assert_int_equal(run_planted(&(struct fault){nothing}), SPVMUT_OK);
}

static void each_fault_is_caught_and_blamed(void **state)
{
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_int_equal(run_planted(&faults[i]), SPVMUT_BROKEN_STEP);
        assert_reported("the step planted-step broke the module");
        assert_reported(faults[i].report);
    }
}

static void a_half_applied_step_is_caught(void **state)
{
    declines = true;
    assert_int_equal(run_planted(&(struct fault){grow_without_asking}), SPVMUT_BROKEN_STEP);
    assert_reported("declined after an edit");
    declines = false;
}

static void the_checker_does_not_change_the_mutant(void **state)
{
    struct spvmut *checked = mutator_with((struct spvmut_options){.steps = "60"});
    struct spvmut *unchecked = mutator_with((struct spvmut_options){.steps = "60"});
    unchecked->check = false;
    size_t count;
    const struct seed *all = seeds(&count);
    for (size_t i = 0; i < count; i++)
        assert_true(
            same_bytes(mutant_of(checked, all[i].bytes, i), mutant_of(unchecked, all[i].bytes, i)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_harmless_step_passes),
        cmocka_unit_test(each_fault_is_caught_and_blamed),
        cmocka_unit_test(a_half_applied_step_is_caught),
        cmocka_unit_test(the_checker_does_not_change_the_mutant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
