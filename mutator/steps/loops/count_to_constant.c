#include "mutator/steps/loops/counter.h"
#include "mutator/steps/loops/loop_step.h"

enum {
    MOST_BLOCKS = 4,
    MOST_TRIPS = 12,
    LOOP_WORDS = 48,
    LOOP_IDS = 8
};

/* The loop is a row of blocks from the header to the latch. These are places in that row. */
static const struct form {
    uint32_t blocks, test, continue_target;
} forms[] = {
    {4, 1, 3}, /* for, as glslang writes it */
    {3, 0, 2}, /* for, with the test in the header */
    {2, 0, 1}, /* the same without a body */
    {3, 2, 2}, /* do-while */
    {1, 0, 0}, /* one block */
};

static bool is_integer_constant(const struct inst *value)
{
    return (value->op == SpvOpConstant || value->op == SpvOpConstantComposite ||
            value->op == SpvOpConstantNull) &&
           type_is_made_of(value->type, SpvOpTypeInt);
}

static struct inst *build_less(struct builder *b, struct inst *constant, uint64_t amount)
{
    uint64_t bits;
    if (constant_integer(constant, &bits))
        return constant_splat(b->module, constant->type, bits - amount);
    return build(b, SpvOpISub, constant->type, ID(constant),
                 ID(constant_splat(b->module, constant->type, amount)));
}

static struct block **build_row(struct block *head, const struct block *tail, uint32_t count)
{
    struct block **row = arena_array(block_module(head)->scratch, struct block *, count);
    struct block *previous = head;
    for (uint32_t i = 0; i < count; i++) {
        struct builder b = loop_new_block(previous, head);
        row[i] = build(&b, SpvOpBranch, NULL, ID(tail->label))->block;
        redirect_branch(previous, tail, row[i]);
        previous = row[i];
    }
    redirect_branch(previous, tail, row[0]);
    return row;
}

static void build_control(struct step_context *cx, const struct loop_frame *frame,
                          struct block *test, const struct block *merge, uint32_t trips)
{
    struct counter counter = pick_counter(cx, frame, trips);
    struct builder b = builder_before(frame->latch->last);
    struct inst *count = build_counter_step(&b, &counter);
    b = builder_before(test->last);
    if (test != frame->latch)
        count = cell_read(&b, &counter.cell);
    struct known_condition goes_on = {.truth = one_in(cx, 2)};
    goes_on.value = build_counter_test(cx, &b, &counter, count, goes_on.truth);
    inst_rewrite(cx->module, test->last, SpvOpBranchConditional,
                 known_branch(cx, goes_on, operand(test->last, 0), merge->label));
}

static struct inst *build_loop(struct step_context *cx, struct inst *before, struct inst *constant,
                               uint32_t trips)
{
    struct form form = pick_from(cx, forms);
    struct block *head = split_before(before);
    struct block *tail = before->block;
    struct block **row = build_row(head, tail, form.blocks);
    struct loop_frame frame = {head, row[0], row[form.blocks - 1], one_in(cx, 2)};

    /* What comes before a test at the top runs once more than the rest. */
    uint32_t work = pick_below(cx, form.blocks);
    uint32_t additions = trips + (work <= form.test && row[form.test] != frame.latch);
    uint64_t amount = pick_integer(cx, type_width(constant->type));
    struct builder b = builder_before(head->last);
    struct cell sum = cell_open(&frame, build_less(&b, constant, amount * additions));
    b = builder_before(row[work]->last);
    struct inst *old = cell_read(&b, &sum);
    struct inst *added =
        build(&b, SpvOpIAdd, old->type, ID(old), ID(constant_splat(cx->module, old->type, amount)));
    cell_write(&b, &sum, added);
    build_control(cx, &frame, row[form.test], tail, trips);
    uint32_t control = one_in(cx, 2) ? SpvLoopControlUnrollMask : SpvLoopControlMaskNone;
    open_loop(row[0], tail, row[form.continue_target], control, trips + 1);
    region_edited(head, tail);

    /* Only after the loop is the sum equal to the constant, so the synonym is made there. */
    b = builder_after(tail->label);
    if (frame.uses_variables)
        return cell_read(&b, &sum);
    return build(&b, SpvOpCopyObject, old->type, ID(work <= form.test ? added : old));
}

static bool count_to_constant(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use || !is_integer_constant(use->value) || !module_is_shader(cx->module))
        return false;
    struct inst *before = site->op == SpvOpPhi ? use_block(use)->last : site;
    uint32_t trips = 1 + pick_below(cx, MOST_TRIPS);
    struct growth growth = {LOOP_WORDS, LOOP_IDS, .blocks = MOST_BLOCKS + 1, .nesting = 1};
    if (!block_is_reachable(before->block) || !can_split_before(before) ||
        !may_grow_repeated(cx, before->block, trips + 1, growth))
        return false;
    return route_use(cx, use, build_loop(cx, before, use->value, trips));
}

const struct step step_count_to_constant = {
    .summary = "Replaces an integer constant by a sum that a counted loop adds up.",
    .covers = "add_loop_to_create_int_constant_synonym",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_has_free_operands,
    .apply = count_to_constant,
};
