#include "mutator/steps/donation/donation.h"
#include "mutator/steps/donation/spare_call.h"
#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/results.h"

enum {
    MOST_RUNS = 4000, /* instructions, in all invocations */
    MOST_PARAMETERS = 8,
    LOOP_LOOKS = 256,
};

extern const struct step step_outline_function;

/* A livesafe function bears any floats, and any integers that are defined. */
static struct inst *write_argument(struct writer *w, struct inst *type)
{
    struct inst *held = type_pointee(type) ? type_pointee(type) : type;
    struct inst *value = write_value(w, held, any_value(true), DEPTH_OPAQUE);
    if (held == type)
        return value;
    struct inst *variable = build_local_variable(&w->b, type);
    build_store(&w->b, variable, value);
    return variable;
}

static void write_call(struct writer *w, struct function *callee)
{
    struct inst *definition = function_definition(callee);
    struct args args = args_new(w->module, callee->signature.size);
    args_add(&args, ID(definition));
    foreach_inst (parameter, &callee->signature)
        if (parameter != definition)
            args_add(&args, ID(write_argument(w, parameter->type)));
    struct inst *call = build_args(&w->b, SpvOpFunctionCall, definition->type, args);
    call_tree_charge(call);
    observe(w, call);
    for (uint32_t i = 1; i < args.count && writer_has_room(w); i++)
        if (type_pointee(args.at[i].value->type))
            observe(w, build_load(&w->b, args.at[i].value));
}

static bool splice(struct writer *w, struct function *root)
{
    struct donation donation = {w->cx, .is_live = true, .root = root};
    if (root->signature.size > MOST_PARAMETERS + 1 || !donation_survey(&donation) ||
        donation.tree.size * writer_runs(w) > MOST_RUNS)
        return false;
    /* Its own size is no part of what the writer may add for the call. */
    uint32_t share = w->word_limit - w->module->word_count;
    if (!writer_may_grow(w, donation.tree.repeats, donation.growth))
        return false;
    struct function *copy = donation_copy(&donation, w->b);
    w->word_limit = w->module->word_count + share;
    write_call(w, copy);
    return true;
}

/* Splices are large, so they leave half of the budget to other steps. */
static struct module *open_with_donor(struct writer *w, struct step_context *cx, struct inst *site)
{
    if (budget_pressure(cx->budget, cx->module) > 0.5 || !writer_open(w, cx, site))
        return NULL;
    struct module *donor = step_donor(cx);
    return donor && module_is_shader(donor) && donor->body.count ? donor : NULL;
}

static bool splice_function(struct step_context *cx, struct inst *site)
{
    struct writer w;
    const struct module *donor = open_with_donor(&w, cx, site);
    struct function *root =
        donor ? donor->functions.at[pick_below(cx, donor->functions.count)] : NULL;
    return root && splice(&w, root);
}

static struct inst *pick_loop_start(struct step_context *cx, const struct module *donor)
{
    uint32_t first = pick_below(cx, donor->body.count);
    for (uint32_t i = 0; i < LOOP_LOOKS && i < donor->body.count; i++) {
        struct inst *inst = donor->body.at[(first + i) % donor->body.count];
        const struct block *target = site_is_branch(inst) ? use_target(inst->operands) : NULL;
        if (target && !inst_is_removed(inst) && block_is_loop_header(target) &&
            !inst->block->function->opaque && dominates(inst->block, target))
            return inst;
    }
    return NULL;
}

/* The donor is this call's own copy, so its loop can be outlined there. */
static bool splice_loop(struct step_context *cx, struct inst *site)
{
    struct writer w;
    struct module *donor = open_with_donor(&w, cx, site);
    struct inst *start = donor ? pick_loop_start(cx, donor) : NULL;
    if (!start)
        return false;
    const struct inst *header = operand(start, 0);
    struct step_context in_donor = {donor, &default_budget, cx->profile,
                                    .random = {random_bits(&cx->random)}};
    donor->first_new_id = donor->bound;
    return step_outline_function.apply(&in_donor, start) && inst_is_removed(header) &&
           splice(&w, donor->functions.at[donor->functions.count - 1]);
}

const struct step step_splice_function = {
    .summary = "Copies a function from the donor, makes it safe to run, and observes its result.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 2,
    .apply = splice_function,
};

const struct step step_splice_loop = {
    .summary = "The same for one loop of the donor, which becomes a function.",
    .level = LEVEL_VALID,
    .effect = EFFECT_GROWS,
    .weight = 3,
    .apply = splice_loop,
};
