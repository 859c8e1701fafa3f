/* Arranges real blocks as a structure says. */
#pragma once

#include "mutator/edit/carry.h"
#include "mutator/steps/step.h"
#include "mutator/steps/structure/graph.h"

struct layout {
    const struct graph *graph;
    struct structure structure;
    struct growth growth; /* the most that layout_apply adds */
    struct growth phis;   /* the most that one value adds which is carried through phis */
    block_list blocks;    /* once applied: parallel to the structure's */
};

/* Changes nothing. False if the budget leaves too few levels at `depth`. */
bool layout_plan(struct step_context *cx, const struct graph *graph, uint32_t depth,
                 struct layout *layout);

/* `nodes` have no merge instructions, and branch to each other as the graph says. They move to
 * behind the first. Their phis and values, the loops' trips and the analyses are left to the
 * caller. */
void layout_apply(struct step_context *cx, struct layout *layout, block_list nodes);

static inline void growth_add(struct growth *growth, struct growth more, uint32_t times)
{
    growth->words += times * more.words;
    growth->ids += times * more.ids;
    growth->blocks += times * more.blocks;
}
