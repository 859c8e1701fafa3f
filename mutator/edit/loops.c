#include "mutator/edit/loops.h"

#include "mutator/analysis/dominance.h"
#include "mutator/edit/blocks.h"
#include "mutator/ir/constants.h"

struct builder loop_new_block(const struct block *previous, const struct block *runs_with)
{
    struct builder b = builder_after(previous->last);
    build_block(&b)->dead = runs_with->dead;
    return b;
}

void redirect_branch(const struct block *source, const struct block *old, struct block *target)
{
    foreach_operand (use, source->last)
        if (use->value == old->label)
            use_replace(use, target->label);
}

void open_loop(struct block *header, struct block *merge, struct block *continue_target,
               uint32_t control, uint32_t trips)
{
    struct builder b = builder_before(header->last);
    build(&b, SpvOpLoopMerge, NULL, ID(merge->label), ID(continue_target->label), LITERAL(control));
    header->trips = trips;
}

void dissolve_loop(struct block *header)
{
    inst_remove(block_module(header), block_merge(header));
    header->trips = 0;
}

uint32_t loop_hints(const struct block *header)
{
    return block_merge(header)->words[2] &
           (SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask);
}

void loop_set_trips(struct block *header, uint32_t trips)
{
    struct inst *merge = block_merge(header);
    inst_rewrite(block_module(header), merge, SpvOpLoopMerge,
                 ARGS(ID(operand(merge, 0)), ID(operand(merge, 1)), LITERAL(loop_hints(header))));
    header->trips = trips;
}

/* Leads what names `target` from inside the loop, or else from outside, through a new block. */
static struct block *gather_edges(const struct loop *loop, bool from_inside, struct block *target,
                                  const struct block *previous)
{
    struct builder b = loop_new_block(previous, target);
    struct block *gathered = b.after->block;
    foreach_use (use, target->label)
        if (use->user->op != SpvOpPhi && loop_has(loop, use->user->block) == from_inside)
            use_replace(use, gathered->label);
    foreach_phi (phi, target) {
        struct args moved = args_new(b.module, phi->word_count);
        struct args kept = args_new(b.module, phi->word_count + 2U);
        for (uint32_t i = 0; i < phi->word_count; i++) {
            bool moves = loop_has(loop, operand(phi, i | 1)->block) == from_inside;
            args_add(moves ? &moved : &kept, ID(operand(phi, i)));
        }
        struct inst *value = moved.count == 2 ? moved.at[0].value : NULL;
        if (!value) {
            value = build_args(&b, SpvOpPhi, phi->type, moved);
            copy_decorations(b.module, phi, value);
        }
        args_add(&kept, ID(value));
        args_add(&kept, ID(gathered->label));
        inst_rewrite(b.module, phi, SpvOpPhi, kept);
    }
    build(&b, SpvOpBranch, NULL, ID(target->label));
    return gathered;
}

void loop_add_preheader(struct loop *loop)
{
    const struct inst *before = loop->header->label->prev;
    while (!before->block)
        before = before->prev;
    loop->preheader = gather_edges(loop, false, loop->header, before->block);
    loop->preheader->nest = loop->header->nest;
    dominance_after_split(loop->preheader, loop->header);
}

void loop_ensure_preheader(struct loop *loop)
{
    if (!loop->preheader)
        loop_add_preheader(loop);
}

struct block *loop_add_merge(const struct loop *loop, const struct block *previous)
{
    return gather_edges(loop, true, loop->merge, previous);
}

void loop_close_values(const struct loop *loop, inst_list escaping)
{
    struct builder b = builder_after(loop->merge->label);
    for (uint32_t i = 0; i < escaping.count; i++) {
        struct args entries = args_new(b.module, 2 * loop->exits.count);
        for (uint32_t j = 0; j < loop->exits.count; j++) {
            args_add(&entries, ID(escaping.at[i]));
            args_add(&entries, ID(loop->exits.at[j]->label));
        }
        struct inst *phi = build_args(&b, SpvOpPhi, escaping.at[i]->type, entries);
        foreach_use (use, escaping.at[i])
            if (!loop_has(loop, use_block(use)))
                use_replace(use, phi);
    }
}

static struct block *copy_of_block(const struct block *block)
{
    return block && block->label->copy ? block->label->copy->block : NULL;
}

struct loop_copy loop_copy_begin(const struct loop *loop, block_list blocks,
                                 const struct block *previous, const struct block *source,
                                 const struct block *from)
{
    struct builder entry = loop_new_block(previous, loop->header);
    struct loop_copy copy = {{.module = entry.module}, .entry = entry.after->block};
    foreach_phi (phi, loop->header) {
        struct inst *value = phi_entry_from(phi, source)->value;
        clone_as(&copy.cloner, phi, build(&entry, SpvOpPhi, phi->type, ID(value), ID(from->label)));
        copy_decorations(entry.module, phi, phi->copy);
    }
    copy.last = copy.entry;
    for (uint32_t i = 0; i < blocks.count; i++) {
        const struct block *block = blocks.at[i];
        struct builder b = loop_new_block(copy.last, block);
        copy.last = b.after->block;
        copy.last->trips = block == loop->header ? 0 : block->trips;
        clone_as(&copy.cloner, block->label, b.after);
        for (struct inst *inst = block->label->next; inst; inst = inst_next_in_block(inst))
            if (block != loop->header || (inst->op != SpvOpPhi && inst->op != SpvOpLoopMerge))
                clone_inst(&copy.cloner, &b, inst);
    }
    copy.header = copy_of_block(loop->header);
    copy.continue_target = copy_of_block(loop->continue_target);
    copy.latch = copy_of_block(loop->latch);
    copy.test = copy_of_block(loop->test);
    build(&entry, SpvOpBranch, NULL, ID(copy.header->label));
    return copy;
}

void loop_copy_exits(const struct loop *loop)
{
    foreach_phi (phi, loop->merge) {
        for (uint32_t i = 0; i < loop->exits.count; i++) {
            const struct block *exit = loop->exits.at[i];
            if (copy_of_block(exit))
                phi_add_entry(phi, loop_copy_of(phi_entry_from(phi, exit)->value),
                              copy_of_block(exit));
        }
    }
}

void loop_copy_end(struct loop_copy *copy)
{
    clone_synonyms(&copy->cloner);
    clone_finish(&copy->cloner);
}

static void break_instead_of_continuing(const struct loop_copy *copy)
{
    struct builder b = loop_new_block(copy->entry, copy->entry);
    struct block *head = b.after->block;
    build(&b, SpvOpBranch, NULL, ID(copy->header->label));
    redirect_branch(copy->entry, copy->header, head);
    open_selection(head, copy->continue_target, SpvOpSwitch,
                   ARGS(ID(constant_uint32(b.module, 0)), ID(copy->header->label)));
}

struct loop_copy loop_copy_trip(const struct loop *loop, const struct block *from, bool repeats)
{
    struct loop_copy copy = loop_copy_begin(loop, loop->blocks, from, loop->preheader, from);
    loop_copy_exits(loop);
    foreach_phi (phi, loop->header) {
        struct inst *next = phi_entry_from(phi, loop->latch)->value;
        struct use *start = phi_entry_from(phi, loop->preheader);
        use_replace(start, loop_copy_of(next));
        use_replace(start + 1, copy.latch->label);
        if (repeats)
            phi_add_entry(phi->copy, next, loop->latch);
    }
    if (repeats)
        phis_forget_source(loop->header, loop->latch);
    loop_copy_end(&copy);
    redirect_branch(copy.latch, copy.header, loop->header);
    redirect_branch(from, loop->header, copy.entry);
    if (loop->continues_early)
        break_instead_of_continuing(&copy);
    return copy;
}

struct block *loop_copy_end_as_loop(struct loop_copy *copy, const struct loop *loop, uint32_t trips)
{
    struct builder b = loop_new_block(copy->last, loop->header);
    struct block *between = b.after->block;
    build(&b, SpvOpBranch, NULL, ID(loop->header->label));
    foreach_phi (phi, loop->header) {
        phi_add_entry(phi->copy, loop_copy_of(phi_entry_from(phi, loop->latch)->value),
                      copy->latch);
        use_replace(phi_entry_from(phi, loop->preheader) + 1, between->label);
    }
    loop_copy_end(copy);
    redirect_branch(loop->preheader, loop->header, copy->entry);
    redirect_branch(copy->latch, copy->header, copy->entry);
    redirect_branch(copy->test, loop->merge, between);
    open_loop(copy->entry, between, copy->continue_target, loop_hints(loop->header), trips);
    return between;
}
