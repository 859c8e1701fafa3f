#include "mutator/scheduler.h"

#include "mutator/analysis/check.h"
#include "mutator/ir/marker.h"

#include <stdio.h>

enum {
    MOST_MISSES = 400,   /* steps in a row that apply nowhere, before the call gives up */
    SETTINGS_ONE_IN = 6, /* calls that also change the settings */
    TRIES_PER_FUEL = 16,
    OTHER_STEP_ONE_IN = 3,
    STATEMENT_TRIES = 16,
    /* A statement adds as much as a dozen other steps, and a large module runs slowly. */
    STATEMENT_WEIGHT_DIVISOR = 4,
    BREAKS_ONE_IN = 4, /* calls that may stay valid, and do not */
    BREAK_WORDS = 64,  /* what a break and its marker commonly add */
};

struct run {
    struct schedule *schedule;
    struct step_context cx;
    struct random random;
    struct site_indexes indexes;
    uint64_t fuel_spent;
    struct problem *problem;
    bool check, broken, is_over;
};

struct size {
    uint32_t words, bound, blocks, edits;
};

void menu_add(struct arena *arena, struct menu *menu, const struct listed_step *listed)
{
    for (uint32_t i = 0; i < listed->step->weight; i++) {
        if (!listed->step->write || i % STATEMENT_WEIGHT_DIVISOR == 0)
            list_push(arena, &menu->of_effect[listed->step->effect], listed);
        if (listed->step->write)
            list_push(arena, &menu->statements, listed);
    }
}

static struct size size_of(const struct module *module)
{
    return (struct size){module->word_count, module->bound, module->block_count, module->edits};
}

static bool check_step(struct run *run, const struct step *step, bool applied, struct size before,
                       struct problem *problem)
{
    struct size after = size_of(run->cx.module);
    if (!applied)
        return after.edits == before.edits || problem_set(problem, "it declined after an edit");
    struct growth allowed = {0};
    if (step->effect == EFFECT_GROWS || step->effect == EFFECT_SETTINGS)
        allowed = (struct growth){.words = FREE_WORDS + run->cx.granted.words,
                                  .ids = FREE_IDS + run->cx.granted.ids,
                                  .blocks = run->cx.granted.blocks};
    if (after.words > before.words + allowed.words ||
        after.blocks > before.blocks + allowed.blocks ||
        after.bound > (uint64_t)before.bound + allowed.ids)
        return problem_set(problem, "it added more than the budget allowed");
    return check_module(run->cx.module, problem);
}

static void mark_broken(struct run *run, const char *rule)
{
    char text[128];
    snprintf(text, sizeof text, BROKEN_MARKER "%s%s", *rule ? " rule=" : "", rule);
    inst_add_string(run->cx.module, SpvOpSourceExtension, text, strlen(text));
    run->schedule->is_invalid = true;
}

static bool make_attempt(struct run *run, const struct listed_step *listed, uint64_t seed)
{
    struct module *module = run->cx.module;
    run->cx.step = listed->step;
    run->cx.random = (struct random){seed};
    run->cx.granted = (struct growth){0};
    run->cx.runs = 0;
    module->first_new_id = module->bound;
    struct size before = size_of(module);
    uint64_t tries = 0;
    bool applied = apply_somewhere(&run->cx, &run->indexes, listed, &tries);
    run->fuel_spent += 1 + tries / TRIES_PER_FUEL + (module->edits - before.edits);
    list_push(module->arena, &run->schedule->attempts, ((struct attempt){listed, seed, applied}));
    if (applied && listed->step->effect == EFFECT_BREAKS) {
        /* From here on, no analysis holds and the module can only be emitted. */
        list_push(module->arena, &run->schedule->applied, listed);
        mark_broken(run, listed->name);
        run->is_over = true;
        return true;
    }
    if (applied) {
        module->defined &= listed->step->level == LEVEL_EQUIVALENT;
        cost_after_step(module, (module->edits - before.edits) * run->cx.runs);
        /* Now, and not when someone next asks, so that a replay measures at the same moments. */
        cost_of(module);
        list_push(module->arena, &run->schedule->applied, listed);
    }
    struct problem fault;
    if (run->check && !check_step(run, listed->step, applied, before, &fault))
        run->broken = !problem_set(run->problem, "the step %s broke the module: %.160s",
                                   listed->name, fault.text);
    arena_reset(module->scratch);
    return applied;
}

static bool try_one_of(struct run *run, const step_choices *choices)
{
    const struct listed_step *listed = choices->at[random_below(&run->random, choices->count)];
    return make_attempt(run, listed, random_bits(&run->random));
}

static bool try_step(struct run *run, enum effect effect)
{
    return try_one_of(run, &run->schedule->menu->of_effect[effect]);
}

static bool has_only_settings(const struct menu *menu)
{
    return !menu->of_effect[EFFECT_GROWS].count && !menu->of_effect[EFFECT_KEEPS_SIZE].count &&
           !menu->of_effect[EFFECT_SHRINKS].count;
}

static bool has_room(const struct run *run)
{
    return budget_has_room(run->cx.budget, run->cx.module, (struct growth){0});
}

/* Of 100 tries, 8 shrink in a module under half its budget, rising to 80 in a full one. The
 * settings are left to ride along, unless they are all that there is. Returns the total. */
static uint32_t weigh_effects(const struct run *run, uint32_t weights[EFFECT_COUNT])
{
    enum {
        FEWEST_SHRINK = 8,
        MOST_SHRINK = 80,
        KEEP_SIZE = 14
    };
    const struct menu *menu = run->schedule->menu;
    double over_half = 2 * budget_pressure(run->cx.budget, run->cx.module) - 1;
    over_half = over_half < 0 ? 0 : over_half > 1 ? 1 : over_half;
    bool may_change = !run->schedule->only_shrink;
    bool may_add = may_change && has_room(run);
    weights[EFFECT_SHRINKS] = FEWEST_SHRINK + (uint32_t)(over_half * (MOST_SHRINK - FEWEST_SHRINK));
    weights[EFFECT_KEEPS_SIZE] = may_change ? KEEP_SIZE : 0;
    weights[EFFECT_GROWS] = may_add ? 100 - KEEP_SIZE - weights[EFFECT_SHRINKS] : 0;
    weights[EFFECT_SETTINGS] = may_add && has_only_settings(menu);
    weights[EFFECT_BREAKS] = 0;

    uint32_t total = 0;
    for (uint32_t effect = 0; effect < EFFECT_COUNT; effect++)
        total += weights[effect] = menu->of_effect[effect].count ? weights[effect] : 0;
    return total;
}

/* A new module starts with a statement, and most of its later steps are statements too. */
static bool write_one(struct run *run)
{
    const struct schedule *schedule = run->schedule;
    if (!schedule->theme || !schedule->menu->statements.count ||
        (schedule->applied.count && !random_below(&run->random, OTHER_STEP_ONE_IN)))
        return false;
    for (uint32_t tries = 0; tries < STATEMENT_TRIES && !run->broken && has_room(run); tries++)
        if (try_one_of(run, &schedule->menu->statements))
            return true;
    return false;
}

/* Returns false when it is no use going on. */
static bool apply_one(struct run *run)
{
    uint32_t weights[EFFECT_COUNT];
    uint32_t total = weigh_effects(run, weights);
    for (uint32_t misses = 0; total && misses < MOST_MISSES; misses++) {
        if (run->broken || run->fuel_spent >= run->cx.budget->fuel)
            break;
        enum effect effect = EFFECT_GROWS;
        for (uint32_t draw = random_below(&run->random, total); draw >= weights[effect]; effect++)
            draw -= weights[effect];
        if (try_step(run, effect))
            return true;
    }
    return false;
}

static bool wants_break(struct run *run)
{
    const struct schedule *schedule = run->schedule;
    return schedule->menu->of_effect[EFFECT_BREAKS].count && !schedule->only_shrink &&
           !schedule->is_invalid &&
           (!schedule->may_stay_valid || has_only_settings(schedule->menu) ||
            random_below(&run->random, BREAKS_ONE_IN) == 0);
}

/* Without a break, the other steps make no near-valid mutant. */
static void break_a_rule(struct run *run)
{
    for (uint32_t misses = 0; misses < MOST_MISSES && !run->broken; misses++)
        if (try_step(run, EFFECT_BREAKS))
            return;
    run->schedule->applied.count = 0;
}

static void follow_script(struct run *run)
{
    const struct schedule *schedule = run->schedule;
    for (uint32_t i = 0; i < schedule->script.count && !run->broken && !run->is_over; i++) {
        const struct attempt *attempt = &schedule->script.at[i];
        /* A log may have been edited, and a growing step counts on some room. */
        enum effect effect = attempt->listed->step->effect;
        if (effect == EFFECT_BREAKS
                ? !schedule->is_invalid
                : effect == EFFECT_SHRINKS || effect == EFFECT_KEEPS_SIZE || has_room(run))
            make_attempt(run, attempt->listed, attempt->seed);
    }
}

bool schedule_run(struct schedule *schedule, struct module *module, uint32_t max_words,
                  struct problem *problem)
{
    profile_narrow_to_env(&schedule->profile, module);
    struct run run = {
        .schedule = schedule,
        .cx = {module, &schedule->budget, &schedule->profile, &schedule->donor,
               &schedule->menu->statements, schedule->theme},
        .random = {schedule->seed},
        .problem = problem,
    };
    /* A step cannot be blamed for a module that came in broken. */
    run.check = schedule->check && check_module(module, problem);

    /* Any step may take the break away, so the marker stops naming it. */
    if (marker_in_module(module, BROKEN_MARKER)) {
        markers_remove(module, BROKEN_MARKER);
        mark_broken(&run, "");
    }

    cost_of(module);
    follow_script(&run);
    if (schedule->script.count)
        return !run.broken;

    /* A run of the target costs as much as hundreds of steps, so most calls stack several. */
    uint32_t steps = schedule->steps;
    if (!steps) {
        uint32_t most = 2U << random_below(&run.random, 4);
        steps = 1 + random_below(&run.random, most);
    }
    while (steps && (write_one(&run) || apply_one(&run)))
        steps--;

    /* Settings ride along, so that a call never changes the markers alone. */
    if (schedule->applied.count && !schedule->only_shrink && !run.broken &&
        schedule->menu->of_effect[EFFECT_SETTINGS].count && !has_only_settings(schedule->menu) &&
        random_below(&run.random, SETTINGS_ONE_IN) == 0 && has_room(&run))
        try_step(&run, EFFECT_SETTINGS);

    bool breaks = wants_break(&run);
    schedule->only_shrink = true;
    while (module->word_count + (breaks ? BREAK_WORDS : 0) > max_words && apply_one(&run))
        continue;
    if (breaks)
        break_a_rule(&run);
    return !run.broken;
}
