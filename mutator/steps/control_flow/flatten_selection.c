#include "mutator/analysis/speculation.h"
#include "mutator/analysis/uniformity.h"
#include "mutator/edit/blocks.h"
#include "mutator/steps/control_flow/diamond.h"
#include "mutator/steps/control_flow/selection.h"
#include "mutator/steps/step.h"
#include "mutator/steps/stretch.h"

enum {
    MOST_INSTRUCTIONS = 48,
    GUARD_WORDS = 16,
};

/* Instructions that still run only on their own side of the condition. */
struct guard {
    struct inst *first, *last;
    bool side, is_dead, always_runs;
};

struct plan {
    LIST(struct guard) guards;
    uint32_t speculated, guarded;
};

/* Its last user in the arm if no phi can carry it there, or else itself. NULL if it goes where the
 * flattened code cannot take it. */
static struct inst *last_tied_to(struct inst *inst, const struct block *merge)
{
    struct inst *last = inst;
    foreach_use (use, inst) {
        struct inst *user = use->user;
        bool is_inside = user->block == inst->block;
        if (!is_inside &&
            (user->block != merge || user->op != SpvOpPhi || !stretch_can_carry(inst)))
            return NULL;
        if (is_inside && !stretch_can_carry(inst) && inst_precedes(last, user))
            last = user;
    }
    return last;
}

static bool plan_arm(struct plan *plan, const struct diamond *diamond, bool side)
{
    struct block *arm = diamond->arms[side];
    bool always_runs = branch_known_target(diamond->header->last) == arm;
    if (arm->size > MOST_INSTRUCTIONS ||
        (block_is_convergent(arm) && !value_is_uniform(diamond->condition)))
        return false;
    struct guard *guard = NULL;
    for (struct inst *inst = arm->label->next; inst != arm->last; inst = inst->next) {
        /* A synonym in an arm may hold only under the condition. */
        struct inst *last = last_tied_to(inst, diamond->merge);
        if (!last || last == arm->last || inst->flags & INST_PINNED ||
            (inst->synonyms && !always_runs) || (inst_is_prologue(inst) && !inst_is_line(inst)))
            return false;
        if ((!guard || inst_precedes(guard->last, inst)) && inst_may_be_speculated(inst)) {
            guard = NULL;
            plan->speculated++;
        } else if (!inst_is_line(inst)) {
            if (!guard) {
                list_push(block_module(arm)->scratch, &plan->guards,
                          ((struct guard){inst, last, side, arm->dead, always_runs}));
                guard = &plan->guards.at[plan->guards.count - 1];
            }
            guard->last = inst_precedes(guard->last, last) ? last : guard->last;
            plan->guarded++;
        }
    }
    return true;
}

static void build_guard(struct step_context *cx, const struct guard *guard, struct inst *condition)
{
    struct stretch stretch = {guard->first, guard->last->next};
    stretch_survey(&stretch);
    struct stretch_cut cut = stretch_cut_out(&stretch);
    cut.last->dead |= guard->is_dead;
    for (uint32_t i = 0; i < stretch.escaping.count; i++) {
        struct inst *value = stretch.escaping.at[i];
        struct inst *null = constant_null(cx->module, value->type);
        struct inst *phi = stretch_carry(cut, value, null, cut.head);
        if (guard->always_runs)
            facts_record_equal(cx->module, value, phi);
    }
    open_selection(cut.head, cut.tail, SpvOpBranchConditional,
                   known_branch(cx, (struct known_condition){condition, !guard->side},
                                cut.first->label, cut.tail->label));
    region_edited(cut.head, cut.tail);
}

static bool flatten_selection(struct step_context *cx, struct inst *site)
{
    struct diamond diamond;
    struct plan plan = {0};
    if (!diamond_find(site->block, &diamond) ||
        (diamond.arms[0] && !plan_arm(&plan, &diamond, 0)) ||
        (diamond.arms[1] && !plan_arm(&plan, &diamond, 1)))
        return false;
    /* One guard around everything would be the same selection again. */
    uint32_t guards = plan.guards.count;
    if (guards && ((guards == 1 && !plan.speculated) || !may_grow_for_good(cx)))
        return false;
    uint32_t values = plan.guarded + diamond.splats;
    struct growth growth = {.words = guards * GUARD_WORDS + values * STRETCH_PHI_WORDS,
                            .ids = 2 * guards + values * STRETCH_PHI_IDS,
                            .blocks = 2 * guards};
    if (!may_grow(cx, site->block, growth))
        return false;

    diamond_flatten(&diamond);
    for (uint32_t i = 0; i < guards; i++)
        build_guard(cx, &plan.guards.at[i], diamond.condition);
    return true;
}

const struct step step_flatten_selection = {
    .summary = "Runs both arms of a selection and selects the results. Effects keep a guard.",
    .covers = "flatten_conditional_branch",
    .effect = EFFECT_GROWS,
    .weight = 4,
    .sites = site_is_selection_merge,
    .apply = flatten_selection,
};
