#include "harnesses/oracles/refinement.h"

/* Kept, so that a harness does not allocate for every input. */
static struct trial original, changed;

static struct verdict judge_set(struct input_set set)
{
    if (!trial_run(&original, set))
        return trial_inconclusive(&original);
    trial_repeat(&changed, &original);
    original.fuel_used += changed.outcome.fuel_used;
    struct difference difference = compare_outcomes(&original.outcome, &changed.outcome);
    if (!difference.kind && changed.outcome.ending.status != STATUS_DEFINED)
        return inconclusive("in the output, %.400s", trial_inconclusive(&changed).detail.text);
    return verdict_on(&original, difference);
}

struct verdict judge_refinement(struct words before, struct words after,
                                struct trial_options options, struct input_set first, uint32_t sets)
{
    struct verdict best = {0};
    uint64_t fuel_used = 0;
    do {
        trial_start(&original, before, options);
        trial_start(&changed, after, options);
        for (uint32_t i = 0; i < sets && (!i || trial_can_go_on(&original)); i++) {
            struct verdict verdict = judge_set((struct input_set){
                first.seed, sets > 1 ? (first.number + i) % sets : first.number});
            if (verdict.kind)
                return verdict;
            if (verdict.is_conclusive || (!i && !options.program.entry_index))
                best = verdict;
        }
        fuel_used += original.fuel_used;
    } while (++options.program.entry_index < original.program.entry_count &&
             fuel_used < 4 * options.total_fuel);
    return best;
}

struct verdict judge_equivalence(struct words before, struct words mutant, uint32_t input_seed)
{
    struct trial_options options = {
        .fuel = 1000000, .total_fuel = 100000, .repeats_strictly = true};
    return judge_refinement(before, mutant, options, first_set_for(mutant, input_seed), INPUT_SETS);
}

struct verdict judge_definedness(struct words before, struct words mutant, uint32_t input_seed)
{
    struct trial_options options = {.fuel = 1000000, .total_fuel = 100000};
    trial_start(&original, before, options);
    trial_start(&changed, mutant, options);
    if (!trial_find_defined(&original, first_set_for(mutant, input_seed)))
        return trial_inconclusive(&original);
    if (trial_run(&changed, original.launch.set))
        return (struct verdict){.is_conclusive = true};
    struct verdict verdict = trial_inconclusive(&changed);
    verdict.kind = changed.outcome.ending.status == STATUS_LIMIT ? NULL : "undefined";
    return verdict;
}
