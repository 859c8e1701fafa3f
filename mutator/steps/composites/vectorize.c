#include "mutator/steps/algebra/inexact.h"
#include "mutator/steps/algebra/lanes.h"

enum {
    MOST_LANES = 4,
    NEARBY = 32
};

static bool are_alike(const struct inst *a, const struct inst *b)
{
    if (a->type != b->type || a->word_count != b->word_count)
        return false;
    for (uint32_t i = 0; i < a->word_count; i++) {
        bool is_data = i >= first_data_operand(a);
        if (is_data ? operand(a, i)->type != operand(b, i)->type : a->words[i] != b->words[i])
            return false;
    }
    return true;
}

static bool has_only_scalars(const struct inst *inst)
{
    for (uint32_t i = first_data_operand(inst); i < inst->word_count; i++)
        if (!type_is_scalar(operand(inst, i)->type))
            return false;
    return type_is_scalar(inst->type);
}

/* Every lane has been computed already, so none can be undefined behaviour that is new. */
static bool vectorize(struct step_context *cx, struct inst *site)
{
    if (!can_recompute_by_lane(site) || !has_only_scalars(site) || inst_is_inexact(site))
        return false;
    struct inst *lanes[MOST_LANES] = {site};
    uint32_t count = 1;
    struct inst *inst = site->prev;
    for (uint32_t i = 0; i < NEARBY && count < MOST_LANES && inst != site->block->label;
         i++, inst = inst->prev)
        if (inst->op == site->op && can_recompute_by_lane(inst) && are_alike(site, inst))
            lanes[count++] = inst;
    if (count < 2)
        return false;

    struct builder b = builder_after(site);
    struct args args = args_of(cx->module, site, 0);
    for (uint32_t i = first_data_operand(site); i < args.count; i++) {
        struct args scalars = args_new(cx->module, count);
        for (uint32_t lane = 0; lane < count; lane++)
            args_add(&scalars, ID(operand(lanes[lane], i)));
        struct inst *type = type_vector(cx->module, operand(site, i)->type, count);
        args.at[i] = ID(build_args(&b, SpvOpCompositeConstruct, type, scalars));
    }
    struct inst *vector =
        build_args(&b, site->op, type_vector(cx->module, site->type, count), args);
    for (uint32_t lane = 0; lane < count; lane++)
        route_all_uses(cx, lanes[lane], build_extract(&b, vector, lane));
    return true;
}

const struct step step_vectorize = {
    .summary = "Computes like scalar operations of one block as the lanes of one vector operation.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_may_work_by_lane,
    .apply = vectorize,
};
