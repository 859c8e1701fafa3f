/* The public functions: each reads a module, edits it and writes it, and keeps nothing of it. */
#include "mutator/mutator.h"

#include "mutator/generate.h"
#include "mutator/ir/marker.h"
#include "mutator/step_log.h"
#include "mutator/steps/memory/workgroup.h"
#include "mutator/steps/settings/flags.h"

#include <stdlib.h>

static void report(const struct spvmut *mutator, const char *message)
{
    if (mutator->report)
        mutator->report(mutator->user, message);
}

static enum spvmut_status fail(const struct spvmut *mutator, enum spvmut_status status,
                               const char *message)
{
    report(mutator, message);
    return status;
}

/* A macro, because setjmp must be called in a function that is still running. */
#define RETURN_IF_MEMORY_RUNS_OUT(mutator)                                                         \
    if (setjmp((mutator)->out_of_memory))                                                          \
    return fail(mutator, SPVMUT_NO_MEMORY, "out of memory")

static enum spvmut_status configure(struct spvmut *mutator, const struct spvmut_options *options)
{
    struct problem problem;
    RETURN_IF_MEMORY_RUNS_OUT(mutator);
    return options_apply(mutator, options, &problem)
               ? SPVMUT_OK
               : fail(mutator, SPVMUT_BAD_SETTINGS, problem.text);
}

struct spvmut *spvmut_create(const struct spvmut_options *options)
{
    static const struct spvmut_options defaults;
    options = options ? options : &defaults;
    struct spvmut *mutator = calloc(1, sizeof *mutator);
    if (!mutator)
        return NULL;
    mutator->options = mutator->module = mutator->scratch = mutator->output =
        (struct arena){.out_of_memory = &mutator->out_of_memory};
    mutator->report = options->report;
    mutator->user = options->user;
#ifdef NDEBUG
    mutator->check = options->check;
#else
    mutator->check = true;
#endif
    if (configure(mutator, options) == SPVMUT_OK)
        return mutator;
    spvmut_destroy(mutator);
    return NULL;
}

void spvmut_destroy(struct spvmut *mutator)
{
    if (!mutator)
        return;
    arena_release(&mutator->options);
    arena_release(&mutator->module);
    arena_release(&mutator->scratch);
    arena_release(&mutator->output);
    free(mutator);
}

static bool read_binary(struct spvmut *mutator, struct spvmut_bytes input, struct binary *binary,
                        struct problem *problem)
{
    mutator->last =
        (struct schedule){.budget = mutator->budget, .max_size = SPVMUT_MAX_MODULE_BYTES};
    mutator->donor = mutator->next_donor.size ? mutator->next_donor : input;
    mutator->next_donor = (struct spvmut_bytes){0};
    arena_reset(&mutator->module);
    arena_reset(&mutator->scratch);
    return binary_read(&mutator->module, input.data, input.size, binary, problem);
}

static struct module *load(struct spvmut *mutator, struct spvmut_bytes input,
                           struct problem *problem)
{
    struct binary binary;
    struct id_table ids;
    if (!read_binary(mutator, input, &binary, problem))
        return NULL;
    struct module *module =
        module_parse(&mutator->module, &mutator->scratch, binary, &ids, problem);
    if (module)
        facts_load(module, &ids, facts_unseal(binary));
    return module;
}

static struct binary emit(struct spvmut *mutator, const struct module *module,
                          struct spvmut_bytes *output)
{
    /* The input may have been here, but the module has its own copy. */
    arena_reset(&mutator->output);
    struct binary binary = {arena_array(&mutator->output, uint32_t, module->word_count),
                            module->word_count, false};
    module_emit(module, binary.words);
    *output = (struct spvmut_bytes){(const uint8_t *)binary.words, binary.count * sizeof(uint32_t)};
    return binary;
}

static void emit_with_facts(struct spvmut *mutator, struct module *module, uint32_t max_words,
                            struct spvmut_bytes *output)
{
    bool has_facts = !mutator->last.is_invalid && facts_store(module, max_words);
    struct binary binary = emit(mutator, module, output);
    if (has_facts)
        facts_seal(binary);
}

static enum spvmut_status emit_unchanged(struct spvmut *mutator, const struct module *module,
                                         struct spvmut_bytes *output)
{
    struct binary binary = emit(mutator, module, output);
    if (module->big_endian)
        words_swap_bytes(binary.words, binary.count);
    return SPVMUT_OK;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static struct schedule schedule_for(const struct spvmut *mutator, size_t max_size, uint64_t seed,
                                    uint32_t steps)
{
    return (struct schedule){.menu = &mutator->menu,
                             .budget = mutator->budget,
                             .profile = mutator->profile,
                             .donor = {mutator->donor.data, mutator->donor.size},
                             .seed = seed,
                             .steps = steps,
                             .check = mutator->check,
                             .max_size = smaller(max_size, SPVMUT_MAX_MODULE_BYTES)};
}

static enum spvmut_status transform(struct spvmut *mutator, struct module *module,
                                    struct schedule schedule, struct spvmut_bytes *output)
{
    size_t size = module->word_count * sizeof(uint32_t);
    schedule.budget.bytes = (uint32_t)smaller(schedule.max_size, schedule.budget.bytes);

    /* A module at or over a bound may stay as large as it is, and no more. */
    markers_remove(module, FACTS_MARKER);
    bool has_room = budget_has_room(&schedule.budget, module, (struct growth){0});
    size_t most = has_room ? schedule.budget.bytes : smaller(schedule.max_size, size);
    uint32_t max_words = (uint32_t)(most / sizeof(uint32_t));
    if (!has_room)
        report(mutator, "it is at or over a bound of the budget, so it does not grow");

    struct problem problem;
    mutator->last = schedule;
    if (!schedule_run(&mutator->last, module, max_words, &problem))
        return fail(mutator, SPVMUT_BROKEN_STEP, problem.text);
    if (!mutator->last.applied.count)
        return fail(mutator, SPVMUT_NO_MUTANT,
                    "none of the chosen steps applies within the budget");
    if (module->word_count > max_words)
        return fail(mutator, SPVMUT_NO_MUTANT, "no mutant fits in the size allowed");
    emit_with_facts(mutator, module, max_words, output);
    return SPVMUT_OK;
}

static enum spvmut_status mutate(struct spvmut *mutator, struct module *module, size_t max_size,
                                 uint64_t seed, bool may_stay_valid, struct spvmut_bytes *mutant)
{
    struct schedule schedule = schedule_for(mutator, max_size, seed, mutator->steps);
    schedule.may_stay_valid = may_stay_valid;
    if (!mutator->no_steps)
        return transform(mutator, module, schedule, mutant);
    if (module->word_count * sizeof(uint32_t) > max_size)
        return fail(mutator, SPVMUT_NO_MUTANT, "the module does not fit in the size allowed");
    return emit_unchanged(mutator, module, mutant);
}

void spvmut_set_donor(struct spvmut *mutator, const void *data, size_t size)
{
    mutator->next_donor = (struct spvmut_bytes){data, data ? size : 0};
}

enum spvmut_status spvmut_mutate(struct spvmut *mutator, const void *data, size_t size,
                                 size_t max_size, uint64_t seed, struct spvmut_bytes *mutant)
{
    struct problem problem;
    RETURN_IF_MEMORY_RUNS_OUT(mutator);
    struct module *module = load(mutator, (struct spvmut_bytes){data, size}, &problem);
    return module ? mutate(mutator, module, max_size, seed, false, mutant)
                  : fail(mutator, SPVMUT_BAD_MODULE, problem.text);
}

/* `settings` may be NULL. */
static enum spvmut_status generate(struct spvmut *mutator, const struct spvmut_settings *settings,
                                   struct schedule schedule, struct spvmut_bytes *output)
{
    struct problem problem;
    uint32_t words[EMPTY_MODULE_WORDS];
    struct module *module = load(mutator, generate_empty_module(words, &schedule), &problem);
    if (mutator->no_steps)
        return mutate(mutator, module, schedule.max_size, 0, false, output);
    if (!mutator->menu.statements.count || mutator->profile.keeps_demands)
        return fail(mutator, SPVMUT_NO_MUTANT, "the options leave no step that writes new code");
    if (settings)
        settings_write(module, settings);
    generate_choose_features(&schedule, module);
    return transform(mutator, module, schedule, output);
}

enum spvmut_status spvmut_generate(struct spvmut *mutator, size_t max_size, uint64_t seed,
                                   struct spvmut_bytes *module)
{
    RETURN_IF_MEMORY_RUNS_OUT(mutator);
    mutator->donor = mutator->next_donor;
    return generate(mutator, NULL, schedule_for(mutator, max_size, seed, mutator->steps), module);
}

/* A corpus grows old, and new modules are small and unlike it. A harness that is given no compute
 * shaders may not take them. */
static bool is_time_to_generate(const struct spvmut *mutator, const struct module *input,
                                size_t max_size, uint64_t seed)
{
    enum {
        NEW_MODULE_ONE_IN = 8,
        LEAST_BYTES = 4096
    };
    return mutator->menu.statements.count && !mutator->profile.keeps_demands &&
           !mutator->no_steps && max_size >= LEAST_BYTES && mutator->budget.bytes >= LEAST_BYTES &&
           (!input || (!random_below(&(struct random){~seed * 5}, NEW_MODULE_ONE_IN) &&
                       workgroup_entry_point(input)));
}

enum spvmut_status spvmut_fuzz(struct spvmut *mutator, const void *data, size_t size,
                               size_t max_size, uint64_t seed, struct spvmut_bytes *mutant)
{
    struct problem problem;
    RETURN_IF_MEMORY_RUNS_OUT(mutator);
    struct module *module = load(mutator, (struct spvmut_bytes){data, size}, &problem);
    if (!is_time_to_generate(mutator, module, max_size, seed))
        return mutate(mutator, module ? module : load(mutator, fallback_module(), &problem),
                      max_size, seed, true, mutant);
    struct schedule schedule = schedule_for(mutator, max_size, seed, mutator->steps);
    struct spvmut_settings settings =
        module ? current_settings(module) : (struct spvmut_settings){0};
    if (module)
        profile_narrow_to_env(&schedule.profile, module);
    schedule.may_stay_valid = true;
    return generate(mutator, module ? &settings : NULL, schedule, mutant);
}

enum spvmut_status spvmut_shrink(struct spvmut *mutator, const void *data, size_t size,
                                 uint32_t steps, uint64_t seed, struct spvmut_bytes *smaller)
{
    struct problem problem;
    RETURN_IF_MEMORY_RUNS_OUT(mutator);
    struct module *module = load(mutator, (struct spvmut_bytes){data, size}, &problem);
    if (!module)
        return fail(mutator, SPVMUT_BAD_MODULE, problem.text);
    struct schedule schedule = schedule_for(mutator, size - 1, seed, steps);
    schedule.only_shrink = true;
    return transform(mutator, module, schedule, smaller);
}

const char *spvmut_log(struct spvmut *mutator)
{
    if (setjmp(mutator->out_of_memory))
        return NULL;
    return step_log_write(&mutator->module, &mutator->last);
}

enum spvmut_status spvmut_replay(struct spvmut *mutator, const void *data, size_t size,
                                 const char *log, struct spvmut_bytes *mutant)
{
    struct problem problem;
    RETURN_IF_MEMORY_RUNS_OUT(mutator);
    struct module *module = load(mutator, (struct spvmut_bytes){data, size}, &problem);
    if (!module)
        return fail(mutator, SPVMUT_BAD_MODULE, problem.text);
    struct schedule schedule = schedule_for(mutator, SIZE_MAX, 0, 0);
    if (!step_log_read(&mutator->module, log, &schedule, &problem))
        return fail(mutator, SPVMUT_BAD_SETTINGS, problem.text);
    return schedule.script.count ? transform(mutator, module, schedule, mutant)
                                 : emit_unchanged(mutator, module, mutant);
}

const char *spvmut_applied_step(const struct spvmut *mutator, size_t index)
{
    return index < mutator->last.applied.count ? mutator->last.applied.at[index]->name : NULL;
}

enum spvmut_status spvmut_read_settings(struct spvmut *mutator, const void *data, size_t size,
                                        struct spvmut_settings *settings)
{
    struct problem problem;
    struct binary binary;
    RETURN_IF_MEMORY_RUNS_OUT(mutator);
    if (!read_binary(mutator, (struct spvmut_bytes){data, size}, &binary, &problem))
        return fail(mutator, SPVMUT_BAD_MODULE, problem.text);
    if (!settings_read(marker_in_binary(binary, SETTINGS_MARKER), settings, &problem))
        return fail(mutator, SPVMUT_BAD_SETTINGS, problem.text);
    settings->defined = facts_say_defined(facts_unseal(binary));
    return SPVMUT_OK;
}

enum spvmut_status spvmut_write_settings(struct spvmut *mutator, const void *data, size_t size,
                                         const struct spvmut_settings *settings,
                                         struct spvmut_bytes *marked)
{
    struct problem problem;
    RETURN_IF_MEMORY_RUNS_OUT(mutator);
    if (!settings_check(settings, &problem))
        return fail(mutator, SPVMUT_BAD_SETTINGS, problem.text);
    struct module *module = load(mutator, (struct spvmut_bytes){data, size}, &problem);
    if (!module)
        return fail(mutator, SPVMUT_BAD_MODULE, problem.text);
    settings_write(module, settings);
    module->defined = settings->defined;
    emit_with_facts(mutator, module, UINT32_MAX, marked);
    return SPVMUT_OK;
}
