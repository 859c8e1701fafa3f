#include "harnesses/drivers/examination.h"

#include "harnesses/drivers/derived.h"

/* One module on one set. */
struct round {
    struct comparison comparison;
    struct job job;
    struct answer answers[MAX_WORKERS];
    struct round *original;
};

struct progress {
    const struct examination *examination;
    struct test_case derived[DERIVATIONS];
    uint32_t are_derived; /* a bit for each */
    driver_set failed;
};

/* Kept, so that a harness does not allocate for every input. */
static struct trial original_trial, derived_trial;

struct examination examination_for_fuzzing(struct panel *panel, const struct test_case *test)
{
    return (struct examination){panel,
                                test,
                                {.fuel = DRIVER_FUEL, .total_fuel = DRIVER_FUEL},
                                first_set_for(test->module, test->settings.inputs)};
}

/* Everything that the judgement rests on, each in a new process. */
static void ask_again(struct panel *panel, struct round *round, uint32_t driver,
                      const struct judgement *judgement)
{
    if (judgement->against == AGAINST_ORIGINAL)
        panel_ask_alone(panel, driver, &round->original->job, round->original->answers);
    else if (judgement->against != AGAINST_INTERPRETER)
        panel_ask_alone(panel, judgement->other, &round->job, round->answers);
    panel_ask_alone(panel, driver, &round->job, round->answers);
}

/* In a job of its own, since asking for a listing may change what a driver does. */
static void fetch_listing(struct panel *panel, struct round *round, uint32_t driver)
{
    /* A job that only compiled went wrong before there was one. */
    if (!round->job.launch || !panel->drivers[driver].can_run ||
        !panel_gives_listings(panel, driver))
        return;
    struct answer answers[MAX_WORKERS] = {0};
    struct job job = round->job;
    job.launch = NULL;
    job.wants_listing = true;
    panel_ask(panel, (driver_set)1 << driver, &job, answers);
    round->answers[driver].listing = answers[driver].listing;
    answers[driver].listing = NULL;
    answer_clear(&answers[driver]);
}

/* A suspect is blamed only if it goes wrong again, alone. */
static struct judgement confirm(const struct examination *e, struct round *round, uint32_t driver,
                                const struct driver_finding *suspected)
{
    struct answer first = round->answers[driver];
    round->answers[driver] = (struct answer){0};
    ask_again(e->panel, round, driver, &suspected->judgement);
    struct judgement judgement = judge_answer(&round->comparison, driver);
    if (!judgement.verdict.kind) {
        fprintf(stderr, "spirv-mutate: this %s did not happen again: %s\n", suspected->finding.kind,
                suspected->signature);
        struct answer second = round->answers[driver];
        round->answers[driver] = first;
        if (e->unconfirmed)
            finding_store(e->unconfirmed, &suspected->finding);
        round->answers[driver] = second;
    }
    answer_clear(&first);
    if (judgement.verdict.kind)
        fetch_listing(e->panel, round, driver);
    return judgement;
}

/* Returns whether the driver went wrong. */
static bool conclude(const struct examination *e, struct round *round, uint32_t driver)
{
    const struct comparison *comparison = &round->comparison;
    struct judgement judgement = judge_answer(comparison, driver);
    struct driver_finding made;
    if (judgement.verdict.kind) {
        driver_finding_make(&made, comparison, driver, &judgement);
        if (e->known && finding_pass_over(e->known, &made.finding))
            return true;
        judgement = confirm(e, round, driver, &made);
    }
    if (judgement.verdict.kind)
        driver_finding_make(&made, comparison, driver, &judgement);
    e->tell(e->context, comparison, driver, &judgement.verdict,
            judgement.verdict.kind ? &made.finding : NULL);
    return judgement.verdict.kind;
}

static void start_round(struct round *round, const struct panel *panel,
                        const struct test_case *test, const struct trial *trial, bool runs)
{
    round->comparison =
        (struct comparison){test, trial, panel->count, panel->drivers, round->answers};
    round->job = job_for_trial(trial, test->settings.env, runs);
    round->original = NULL;
    for (uint32_t i = 0; i < panel->count; i++)
        round->answers[i] = (struct answer){0};
}

static void play_round(struct progress *progress, struct round *round, driver_set drivers)
{
    panel_ask(progress->examination->panel, drivers, &round->job, round->answers);
    foreach_driver (i, drivers)
        progress->failed |= (driver_set)conclude(progress->examination, round, i) << i;
}

static void end_round(struct round *round)
{
    for (uint32_t i = 0; i < round->comparison.count; i++)
        answer_clear(&round->answers[i]);
}

/* The interpreter must find that it does only what the original permits. Past the interpreter's
 * limits, only equivalent steps are trusted. */
static bool accepts(const struct test_case *derived)
{
    struct trial_options options = original_trial.options;
    options.repeats_strictly = true;
    trial_start(&derived_trial, derived->module, options);
    trial_repeat(&derived_trial, &original_trial);
    if (original_trial.outcome.ending.status != STATUS_DEFINED)
        return may_dispatch(derived, &derived_trial);
    if (derived_trial.outcome.ending.status != STATUS_DEFINED ||
        compare_outcomes(&original_trial.outcome, &derived_trial.outcome).kind)
        return false;
    /* Then it runs on inputs of its own layout, so that it is a whole case if it goes wrong. */
    return trial_run(&derived_trial, original_trial.launch.set);
}

static void try_derived(struct progress *progress, struct round *original,
                        enum derivation derivation)
{
    const struct examination *e = progress->examination;
    driver_set drivers = 0;
    foreach_driver (i, panel_all(e->panel) & ~progress->failed)
        drivers |= (driver_set)(original->answers[i].status >= ANSWER_COMPILED) << i;
    struct test_case *derived = &progress->derived[derivation];
    if (drivers && !(progress->are_derived >> derivation & 1)) {
        *derived = derive_module(e->panel, e->test, derivation);
        progress->are_derived |= 1U << derivation;
    }
    if (!drivers || !derived->module.count || !accepts(derived))
        return;
    struct round round;
    start_round(&round, e->panel, derived, &derived_trial, true);
    round.original = original;
    round.comparison.original = &original->comparison;
    round.comparison.derivation = derivation_name(derivation);
    play_round(progress, &round, drivers);
    end_round(&round);
}

/* On the trial's last set. What may not run is compiled. */
static void try_set(struct progress *progress, driver_set drivers)
{
    const struct examination *e = progress->examination;
    bool runs = may_dispatch(e->test, &original_trial);
    bool is_defined = original_trial.outcome.ending.status == STATUS_DEFINED;
    uint32_t derivations = !runs ? 0 : is_defined ? e->derivations : 1U << DERIVE_VARIANT;
    struct round round;
    start_round(&round, e->panel, e->test, &original_trial, runs);
    play_round(progress, &round, drivers & ~progress->failed);
    for (enum derivation derivation = 0; derivation < DERIVATIONS; derivation++)
        if (derivations >> derivation & 1)
            try_derived(progress, &round, derivation);
    end_round(&round);
}

/* Those that can share the trial with the first of them. */
static driver_set alike_with_first(const struct panel *panel, driver_set drivers)
{
    bool size_matters = subgroup_size_matters(&original_trial.program);
    foreach_driver (i, drivers)
        if (size_matters && panel->drivers[i].subgroup_size != original_trial.options.subgroup_size)
            drivers &= ~((driver_set)1 << i);
    return drivers;
}

/* Constants with other values may make a module illegal even to compile, so one that is not
 * defined goes to a driver with their defaults. */
static void try_each_set(struct progress *progress, driver_set drivers)
{
    const struct examination *e = progress->examination;
    struct input_set set = e->first;
    for (uint32_t i = 0; i < e->sets && drivers & ~progress->failed; i++, set.number++) {
        bool is_defined = trial_run(&original_trial, set);
        if (!is_defined && e->sets > 1 && set.number != INPUTS_MIXED)
            continue;
        if (!is_defined && original_trial.is_specialized)
            trial_run(&original_trial, (struct input_set){set.seed, set.number % INPUT_STYLES});
        try_set(progress, drivers);
    }
}

driver_set examine(const struct examination *e)
{
    struct progress progress = {e};
    struct trial_options options = e->options;
    options.on_device = options.program.on_device = true;
    for (driver_set left = panel_all(e->panel), alike; left; left &= ~alike) {
        options.subgroup_size = e->panel->drivers[__builtin_ctz(left)].subgroup_size;
        trial_start(&original_trial, e->test->module, options);
        if (e->sets)
            trial_prepare(&original_trial, e->first);
        else if (!trial_find_defined(&original_trial, e->first))
            trial_run(&original_trial, (struct input_set){e->first.seed, INPUTS_MIXED});
        alike = alike_with_first(e->panel, left);
        (e->sets ? try_each_set : try_set)(&progress, alike);
    }
    for (enum derivation derivation = 0; derivation < DERIVATIONS; derivation++)
        test_case_free(&progress.derived[derivation]);
    return progress.failed;
}
