#include "mutator/analysis/influence.h"
#include "mutator/analysis/loops.h"
#include "mutator/steps/step.h"

enum {
    MOST_CUT = 4,
    MOST_INSTRUCTIONS = 256
};

/* The loop goes on while something is below its bound, or above it. */
struct bound {
    struct use *use;
    uint64_t bits;
    bool is_upper, is_signed;
};

static bool find_bound(const struct loop *loop, struct bound *bound)
{
    const struct inst *branch = loop->test->last;
    struct inst *test = branch->op == SpvOpBranchConditional ? operand(branch, 0) : NULL;
    if (!test || test->op < SpvOpUGreaterThan || test->op > SpvOpSLessThanEqual ||
        test->uses->next || test->synonyms || test->flags & (INST_PINNED | INST_DECORATED))
        return false;
    bool is_first = !constant_integer(operand(test, 1), &bound->bits);
    bool is_less = test->op >= SpvOpULessThan;
    bool exits_if_true = operand(branch, 1) == loop->merge->label;
    bound->use = &test->operands[!is_first];
    bound->is_upper = is_less ^ is_first ^ exits_if_true;
    bound->is_signed = (test->op - SpvOpUGreaterThan) % 2;
    return constant_integer(bound->use->value, &bound->bits) && value_is_plain(bound->use->value);
}

static bool is_read_after(const struct loop *loop, const struct inst *inst)
{
    foreach_use (use, inst)
        if (!loop_has(loop, use->user->block))
            return true;
    return false;
}

/* The trips that are left do what they did. What they leave behind may be unset. */
static bool may_lose_trips(const struct loop *loop, struct influence *influence)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        size += loop->blocks.at[i]->size;
        if (size > MOST_INSTRUCTIONS)
            return false;
        foreach_inst (inst, loop->blocks.at[i]) {
            influence_add_removal(influence, inst);
            if (inst->op != SpvOpLabel && is_read_after(loop, inst))
                influence_add_value(influence, inst);
        }
    }
    return influence_is_harmless(influence) && !influence->needs_sure;
}

static bool shorten_loop(struct step_context *cx, struct inst *site)
{
    struct loop loop;
    struct bound bound;
    if (site->block->dead || !loop_find(site->block, &loop) || !loop.test || loop.leaves_function ||
        !find_bound(&loop, &bound))
        return false;
    struct inst *type = bound.use->value->type;
    uint64_t all = low_bits(type_width(type));
    uint64_t above_least = bound.is_signed ? bound.bits ^ (all ^ all >> 1) : bound.bits;
    uint64_t cut = 1 + pick_below(cx, MOST_CUT);
    struct influence influence = {cx->module};
    if (cut > (bound.is_upper ? above_least : all - above_least) ||
        !may_lose_trips(&loop, &influence))
        return false;
    influence_drop_facts(&influence);
    use_replace(bound.use, constant_splat(cx->module, type,
                                          bound.is_upper ? bound.bits - cut : bound.bits + cut));
    return true;
}

const struct step step_shorten_loop = {
    .summary = "Moves the constant bound of a loop so that it ends sooner, or at once.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_loop_merge,
    .apply = shorten_loop,
};
