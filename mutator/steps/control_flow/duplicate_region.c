#include "mutator/analysis/uniformity.h"
#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/selection.h"
#include "mutator/steps/step.h"
#include "mutator/steps/stretch.h"

static bool can_duplicate(struct step_context *cx, struct stretch *stretch, bool *is_convergent)
{
    if (!stretch_survey(stretch))
        return false;
    struct growth growth = {.words = stretch->escaping.count * STRETCH_PHI_WORDS,
                            .ids = stretch->escaping.count,
                            .blocks = 3,
                            .nesting = stretch->nesting + 1};
    for (uint32_t i = 0; i < stretch->insts.count; i++) {
        if (!inst_may_be_repeated(stretch->insts.at[i], &growth))
            return false;
        *is_convergent |= inst_is_convergent(stretch->insts.at[i]);
    }
    return may_grow_repeated(cx, stretch->start->block, stretch->repeats, growth);
}

/* A nearby condition, or a test of a nearby integer, whose outcome nobody knows; or NULL. */
static struct inst *pick_open_condition(struct step_context *cx, struct builder *b,
                                        bool must_be_uniform)
{
    struct inst *boolean = type_bool(cx->module);
    struct inst *value = pick_value(cx, b, one_in(cx, 2) ? boolean : type_uint32(cx->module));
    if (!original_of(value)->block || !value_may_decide_branch(value, b->after->block) ||
        (must_be_uniform && !value_is_uniform(value)))
        return NULL;
    if (value->type == boolean)
        return value;
    struct inst *bound = constant_uint32(cx->module, 1 + pick_below(cx, 8));
    return build(b, SpvOpULessThan, boolean, ID(value), ID(bound));
}

/* Builds the copy right after the head, and returns the copy of the last block. */
static struct block *copy_stretch(struct cloner *cloner, const struct stretch *stretch,
                                  struct stretch_cut cut, bool is_dead)
{
    struct builder b = builder_before(cut.head->last);
    const struct block *block = NULL;
    for (uint32_t i = 0; i < stretch->insts.count; i++) {
        struct inst *inst = stretch->insts.at[i];
        if (inst->block != block) {
            block = inst->block;
            struct block *copy = build_block(&b);
            copy->dead = is_dead || block->dead;
            copy->trips = block->trips;
            clone_as(cloner, block->label, copy->label);
        }
        if (inst->op != SpvOpLabel)
            clone_inst(cloner, &b, inst);
        if (inst->next == cut.last->last)
            build(&b, SpvOpBranch, NULL, ID(cut.tail->label));
    }
    return cut.last->label->copy->block;
}

static bool duplicate_region(struct step_context *cx, struct inst *site)
{
    struct stretch stretch;
    bool is_convergent = false;
    if (!stretch_pick(cx, site, &stretch) || !can_duplicate(cx, &stretch, &is_convergent))
        return false;

    struct stretch_cut cut = stretch_cut_out(&stretch);
    struct builder b = builder_before(cut.head->last);
    struct inst *open = may_grow_for_good(cx) ? pick_open_condition(cx, &b, is_convergent) : NULL;
    struct known_condition condition =
        open ? (struct known_condition){open, one_in(cx, 2)} : pick_known_condition(cx, &b);

    struct cloner cloner = {.module = cx->module};
    const struct block *last_copy = copy_stretch(&cloner, &stretch, cut, !open);
    struct inst *first_copy = cut.first->label->copy;
    inst_list copies = {0};
    for (uint32_t i = 0; i < stretch.escaping.count; i++)
        list_push(cx->module->scratch, &copies, stretch.escaping.at[i]->copy);
    repeat_synonyms(&cloner);
    clone_finish(&cloner);

    for (uint32_t i = 0; i < copies.count; i++) {
        struct inst *value = stretch.escaping.at[i];
        facts_record_equal(cx->module, value, stretch_carry(cut, value, copies.at[i], last_copy));
    }
    open_selection(cut.head, cut.tail, SpvOpBranchConditional,
                   known_branch(cx, condition, cut.first->label, first_copy));
    region_edited(cut.head, cut.tail);
    return true;
}

const struct step step_duplicate_region = {
    .summary = "Copies code, whole constructs included, into both arms of a new selection.",
    .covers = "duplicate_region_with_selection",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .apply = duplicate_region,
};
