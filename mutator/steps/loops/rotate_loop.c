/* while (test) body; becomes if (test) do body; while (test); */
#include "mutator/steps/loops/loop_step.h"

static bool is_among(block_list blocks, const struct block *block)
{
    for (uint32_t i = 0; i < blocks.count; i++)
        if (blocks.at[i] == block)
            return true;
    return false;
}

static bool is_in_rest(const struct loop *loop, block_list opening, const struct block *block)
{
    return loop_has(loop, block) && !is_among(opening, block);
}

/* Lists the opening's code, and the part of it that the rest of the loop reads. */
static bool find_carried(const struct loop *loop, block_list opening, inst_list *code,
                         inst_list *carried)
{
    struct arena *scratch = block_module(loop->header)->scratch;
    for (uint32_t i = 0; i < opening.count; i++) {
        struct inst *end = builder_before(opening.at[i]->last).after->next;
        for (struct inst *inst = opening.at[i]->label->next; inst != end; inst = inst->next) {
            bool is_carried = false;
            foreach_use (use, inst)
                is_carried |= is_in_rest(loop, opening, use->user->block) ||
                              is_in_rest(loop, opening, use_block(use));
            if (is_carried && !value_is_plain(inst))
                return false;
            list_push(scratch, code, inst);
            if (is_carried)
                list_push(scratch, carried, inst);
        }
    }
    return true;
}

/* Copies the opening onto the edge from `source` to the header. Returns the copy of its exit. */
static struct block *copy_opening(const struct loop *loop, block_list opening, struct block *source,
                                  inst_list carried, struct args *entries)
{
    struct block *exit = opening.at[opening.count - 1];
    struct loop_copy copy = loop_copy_begin(loop, opening, source, source, source);
    loop_copy_exits(loop);
    for (uint32_t i = 0; i < carried.count; i++) {
        args_add(&entries[i], ID(carried.at[i]->copy));
        args_add(&entries[i], ID(copy.last->label));
    }
    loop_copy_end(&copy);
    redirect_branch(source, loop->header, copy.entry);
    redirect_branch(copy.last, loop_next_block(loop, exit), loop->header);
    return copy.last;
}

static void rotate(struct loop *loop, block_list opening, inst_list code, inst_list carried)
{
    struct builder b = builder_after(loop->header->label);
    struct block *exit = opening.at[opening.count - 1];
    struct args *entries = arena_array(b.module->scratch, struct args, carried.count);
    for (uint32_t i = 0; i < carried.count; i++)
        entries[i] = args_new(b.module, 4);
    struct block *guard = copy_opening(loop, opening, loop->preheader, carried, entries);
    struct block *latch = copy_opening(loop, opening, loop->latch, carried, entries);
    open_selection(guard, loop->merge, SpvOpBranchConditional, args_of(b.module, guard->last, 0));

    phis_forget_source(loop->merge, exit);
    inst_rewrite(b.module, exit->last, SpvOpBranch, ARGS(ID(loop_next_block(loop, exit)->label)));
    for (uint32_t i = 0; i < carried.count; i++) {
        struct inst *phi = build_args(&b, SpvOpPhi, carried.at[i]->type, entries[i]);
        inst_replace_uses(carried.at[i], phi);
    }
    for (uint32_t i = 0; i < code.count; i++)
        inst_remove(b.module, code.at[i]);
    latch->mark = loop->mark;
    loop_add_merge(loop, latch);
}

static bool rotate_loop(struct step_context *cx, struct inst *site)
{
    struct loop loop;
    struct loop_survey survey;
    if (!loop_find(site->block, &loop) || loop.latch->last->op != SpvOpBranch ||
        loop.header->trips < 2)
        return false;
    block_list opening = loop_opening(&loop);
    inst_list code = {0};
    inst_list carried = {0};
    if (!opening.count || is_among(opening, loop.continue_target) || !loop_survey(&loop, &survey) ||
        (loop.continues_early && loop_is_convergent(&loop)) ||
        !find_carried(&loop, opening, &code, &carried))
        return false;
    survey.phis += carried.count;
    if (!may_copy_loop(cx, &loop, &survey, opening, 2, 1))
        return false;

    loop_ensure_preheader(&loop);
    loop_close_values(&loop, survey.escaping);
    /* The new phis may read values of the opening at other exits. */
    code.count = carried.count = 0;
    find_carried(&loop, opening, &code, &carried);
    rotate(&loop, opening, code, carried);
    loop_set_trips(loop.header, loop.header->trips - 1);
    region_edited(loop.preheader, loop.merge);
    return true;
}

const struct step step_rotate_loop = {
    .summary = "Turns a loop that tests first into an if around a loop that tests last.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_loop_merge,
    .apply = rotate_loop,
};
