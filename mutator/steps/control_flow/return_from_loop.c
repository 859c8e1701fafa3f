#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

static bool return_from_loop(struct step_context *cx, struct inst *site)
{
    struct block *body = site->block;
    if (!block_leads_nowhere(body) || !module_is_shader(cx->module) || !can_split_before(site) ||
        nest_of(body)->under_continue ||
        !may_grow(cx, body, (struct growth){.blocks = 4, .nesting = 1}))
        return false;

    split_before(site);
    struct block *header = split_before(site);
    struct builder b = builder_before(body->last);
    const struct block *latch = build_block(&b);
    build(&b, SpvOpBranch, NULL, ID(header->label));
    const struct block *merge = build_block(&b);
    build_args(&b, SpvOpUnreachable, NULL, NO_ARGS);
    b = builder_before(header->last);
    build(&b, SpvOpLoopMerge, NULL, ID(merge->label), ID(latch->label),
          LITERAL(SpvLoopControlMaskNone));
    header->trips = 1;
    function_flow_edited(body->function);
    return true;
}

const struct step step_return_from_loop = {
    .summary = "Wraps a return in a loop whose continue target and merge block are unreachable.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .is_costly = true,
    .apply = return_from_loop,
};
