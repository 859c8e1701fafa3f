#include "mutator/steps/algebra/identities.h"
#include "mutator/steps/algebra/inexact.h"
#include "mutator/steps/algebra/lanes.h"

enum {
    MOST_TRIES = 8
};

/* The sides of the table are numbered in order, so `side ^ 1` is the opposite one. */
static const struct pattern *pattern_of(uint32_t side)
{
    return algebraic_identities[side / 2].sides[side % 2];
}

static bool rewrite(struct step_context *cx, struct inst *site, const struct pattern *from,
                    const struct pattern *to)
{
    struct bindings bindings = {0};
    bool is_exact = from->sort != SORT_FLOAT;
    if (!pattern_match(from, site, &bindings) || !(is_exact || inexact_may_replace(cx, site)) ||
        !pattern_may_rewrite(cx, site->block, from, to, &bindings))
        return false;
    /* In an invalid module, a value may be made from itself. */
    for (uint32_t i = 0; i < PATTERN_VARIABLES; i++)
        if (bindings.variables[i] == site)
            return false;

    struct builder b = builder_after(site);
    struct inst *result = pattern_build(cx, &b, to, &bindings);
    return is_exact ? route_all_uses(cx, site, result) : inexact_replace(cx, site, result);
}

static bool apply_identity(struct step_context *cx, struct inst *site)
{
    if (!can_recompute_by_lane(site))
        return false;
    uint32_t *sides = arena_array(cx->module->scratch, uint32_t, 2 * algebraic_identity_count);
    uint32_t count = 0;
    uint32_t swapped = operation_of(site)->swapped;
    for (uint32_t side = 0; side < 2 * algebraic_identity_count; side++)
        if (pattern_of(side)->op == site->op || pattern_of(side)->op == swapped)
            sides[count++] = side;

    for (uint32_t tries = 0; count && tries < MOST_TRIES; tries++) {
        uint32_t *side = &sides[pick_below(cx, count)];
        if (rewrite(cx, site, pattern_of(*side), pattern_of(*side ^ 1)))
            return true;
        *side = sides[--count];
    }
    return false;
}

const struct step step_apply_identity = {
    .summary = "Rewrites an expression by an algebraic identity, in either direction.",
    .effect = EFFECT_GROWS,
    .weight = 10,
    .sites = site_may_work_by_lane,
    .apply = apply_identity,
};
