#include "mutator/steps/donation/spare_call.h"

enum {
    MOST_CALLERS = 16
};

static struct function *pick_callee(struct step_context *cx)
{
    struct function *function =
        cx->module->functions.at[pick_below(cx, cx->module->functions.count)];
    return inst_is_removed(function_definition(function)) ? NULL : function;
}

/* Then all that it does suits the stage, and all that it uses is in the interface. */
static bool is_called_by_only_entry_point(const struct function *function)
{
    const struct inst *entry = module_only_entry_point(function->module);
    if (!entry)
        return false;
    const struct inst *definition = function_definition(function);
    for (uint32_t i = 0; i < MOST_CALLERS && definition != operand(entry, 1); i++) {
        if (!definition->uses || !site_is_call(definition->uses->user))
            return false;
        definition = function_definition(definition->uses->user->block->function);
    }
    return definition == operand(entry, 1);
}

/* The call may be the first that leads an entry point to a buffer. */
static bool interfaces_cover(const struct call_tree *tree, const struct function *callee)
{
    if (!tree->globals.count || is_called_by_only_entry_point(callee))
        return true;
    bool is_covered = interfaces_are_short(callee->module);
    for (uint32_t i = 0; is_covered && i < tree->globals.count; i++)
        is_covered = interfaces_allow(callee->module, tree->globals.at[i]);
    return is_covered;
}

static bool can_call(struct step_context *cx, struct call_place place, struct function *callee,
                     struct call_tree *tree)
{
    const struct block *block = place.b.after->block;
    const struct inst *result = function_definition(callee)->type;
    uint32_t count = callee->signature.size;
    return callee != block->function && (type_is_plain(result) || result->op == SpvOpTypeVoid) &&
           !function_is_external(callee) && takes_any_arguments(callee) &&
           call_tree_survey(tree, callee) && !call_tree_has(tree, block->function) &&
           interfaces_cover(tree, callee) &&
           may_grow_repeated(cx, block, 1 + tree->instructions / FREE_WORDS,
                             (struct growth){.words = count * ARGUMENT_WORDS,
                                             .ids = count * ARGUMENT_IDS,
                                             .calls = tree->depth});
}

static bool call_livesafe_function(struct step_context *cx, struct inst *site)
{
    struct call_place place;
    struct call_tree tree;
    struct function *callee = pick_callee(cx);
    if (!callee || !function_is_livesafe(callee) || !pick_live_call_place(cx, site, &place) ||
        !can_call(cx, place, callee, &tree) || tree.reaches_out)
        return false;
    build_spare_call(cx, place, callee);
    return true;
}

static bool call_in_dead_block(struct step_context *cx, struct inst *site)
{
    struct call_place place;
    struct call_tree tree;
    struct function *callee = pick_callee(cx);
    if (!find_dead_call_place(site, &place) || !callee || !can_call(cx, place, callee, &tree) ||
        (tree.reaches_out && !is_called_by_only_entry_point(callee)))
        return false;
    /* Inlining must not bring a kill into a continue construct, here or in a caller. */
    if (tree.ends_invocation &&
        (nest_of(site->block)->under_continue || site->block->function->call_depth))
        return false;
    build_spare_call(cx, place, callee);
    return true;
}

const struct step step_call_livesafe_function = {
    .summary = "Calls a livesafe function, for the side of a select that is never taken.",
    .covers = "function_call",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_has_free_operands,
    .apply = call_livesafe_function,
};

const struct step step_call_in_dead_block = {
    .summary = "Calls one of the module's functions from a block that never runs.",
    .covers = "function_call",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_ends_block,
    .apply = call_in_dead_block,
};
