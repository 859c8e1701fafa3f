#include "mutator/steps/edits/change.h"

#include "mutator/analysis/uniformity.h"
#include "mutator/edit/remove.h"

bool site_has_rule(const struct inst *inst)
{
    return inst->op == SpvOpExtInst ? inst_has_trait(inst, TRAIT_PURE)
                                    : operation_of(inst)->rule.weight != 0;
}

/* Around a loop, the change may come back to a value that is sure only so far. */
static bool stays_sure(const struct change *change, const struct inst *value)
{
    return change->influence.needs_sure || !influence_reaches(&change->influence, value);
}

static bool open_writer(struct change *change, struct step_context *cx, struct inst *site)
{
    struct writer *w = &change->w;
    if (!writer_open_for_values(w, cx, site))
        return false;
    for (uint32_t i = 0; i < w->values.count; i++)
        w->values.at[i].known.is_sure &= stays_sure(change, w->values.at[i].value);
    change->demand = any_value(change->influence.needs_sure);
    return true;
}

bool change_open_use(struct change *change, struct step_context *cx, struct use *use)
{
    if (!use || use->user->block->dead || (use->user->id && !use->user->uses))
        return false;
    *change = (struct change){.influence = {cx->module}, .use = use, .old = use->value};
    influence_add_use(&change->influence, use);
    struct inst *site = use->user->op == SpvOpPhi ? use_block(use)->last : use->user;
    if (!influence_is_harmless(&change->influence) || !open_writer(change, cx, site))
        return false;
    enum operand_guard guard = use_guard(use);
    if (guard >= GUARD_DIVISOR && type_is_made_of(change->old->type, SpvOpTypeFloat) &&
        type_is_made_of(use->user->type, SpvOpTypeFloat))
        change->demand =
            demand_for_operand(change->demand, use->user->type, guard, change->old->type, 0);
    return use_range(use, (inst_list){0}, &change->demand.range);
}

bool result_may_change(struct step_context *cx, struct inst *site, struct influence *influence)
{
    if (!site->uses || !value_is_plain(site) || (site->block && site->block->dead))
        return false;
    *influence = (struct influence){cx->module};
    influence_add_value(influence, site);
    return influence_is_harmless(influence);
}

bool change_open_result(struct change *change, struct step_context *cx, struct inst *site)
{
    change->use = NULL;
    change->old = site;
    return result_may_change(cx, site, &change->influence) && open_writer(change, cx, site);
}

bool change_computes_with(const struct change *change, struct inst *type)
{
    type = type->op == SpvOpTypeMatrix ? operand(type, 0) : type;
    return change->w.habits.kinds >> kind_of(type_scalar(type)) & 1;
}

struct demand change_knows(const struct change *change, struct inst *value)
{
    struct demand known =
        any_value(type_is_integer_or_logical(value->type) && stays_sure(change, value) &&
                  value_may_decide_branch(value, change->w.site->block));
    known.top = known.grain = 0;
    known.range = value_range(value, change->influence.starts);
    return known;
}

struct inst *change_write_operation(struct change *change, struct args operands)
{
    struct writer *w = &change->w;
    for (uint32_t i = 0; i < operands.count; i++) {
        struct inst *value = operands.at[i].value;
        if (value && value_is_plain(value))
            list_push(w->module->scratch, &w->offered,
                      ((struct scoped_value){value, change_knows(change, value)}));
    }
    struct inst *result =
        write_operation(w, change->old->type, demand_unbounded(change->demand), DEPTH_OPERATION);
    w->offered.count = 0;
    return result;
}

bool change_finish(struct change *change, struct inst *value, struct demand known)
{
    struct module *module = change->w.module;
    value = write_guard(&change->w, value, known, change->demand);
    influence_drop_facts(&change->influence);
    if (change->use)
        use_replace(change->use, value);
    else
        inst_replace_uses(change->old, value);
    if (inst_is_needless(change->old))
        remove_with_operands(module, change->old);
    return true;
}
