/* How many modules the interpreter runs to a verdict, as `run` does, and how much it knows of the
 * scalars that they write. Usage: bench-verdicts MODULE... With VERBOSE=1, it names the misses. */
#include "cli/input.h"
#include "harnesses/interpreter/types.h"
#include "harnesses/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum grade {
    GRADE_EXACT,
    GRADE_TIGHT, /* within 1% of the value, or of 1 if that is larger */
    GRADE_LOOSE,
    GRADE_UNKNOWN,
    GRADE_UNDEFINED,
    GRADES
};

struct tally {
    const struct trial *trial;
    size_t counts[GRADES];
    struct problem miss;
};

static void count(struct tally *tally, const struct scalar *scalar, uint32_t width)
{
    enum grade grade = scalar->certainty == VALUE_EXACT     ? GRADE_EXACT
                       : scalar->certainty == VALUE_UNKNOWN ? GRADE_UNKNOWN
                                                            : GRADE_UNDEFINED;
    if (scalar->certainty == VALUE_BOUNDED) {
        struct interval bounds = scalar_bounds(scalar, width);
        bool is_tight = bounds.high - bounds.low <= 0.01 * fmax(1, fabs(bounds.low));
        grade = is_tight ? GRADE_TIGHT : GRADE_LOOSE;
    }
    tally->counts[grade]++;
    if (grade > GRADE_TIGHT)
        tally->miss = describe_scalar(&tally->trial->program, scalar, width);
}

static struct tally count_written(const struct trial *trial)
{
    const struct outcome *outcome = &trial->outcome;
    struct tally tally = {trial};
    for (uint32_t i = 0; i < outcome->region_count; i++) {
        for (uint32_t offset = 0; offset < trial->launch.buffers.at[i].size; offset++) {
            uint32_t bytes = outcome_stored_bytes(outcome, i, offset);
            if (bytes && offset % bytes == 0) {
                struct scalar scalar = outcome_read(outcome, i, offset, bytes);
                count(&tally, &scalar, bytes * 8);
            }
        }
    }
    for (uint32_t i = 0; i < outcome->outputs.count; i++) {
        const struct output *output = &outcome->outputs.at[i];
        for (uint32_t scalar = 0; scalar < output->count; scalar++)
            if (output_is_written(output, scalar))
                count(&tally, &output->scalars[scalar], type_at(output->type, scalar)->width);
    }
    return tally;
}

int main(int argc, char **argv)
{
    struct trial trial = {0};
    size_t modules = 0;
    size_t verdicts = 0;
    size_t totals[GRADES] = {0};
    for (int i = 1; i < argc; i++) {
        struct input input = read_input(argv[i], NULL);
        trial_start(&trial, (struct words){(uint32_t *)input.data, input.size / sizeof(uint32_t)},
                    (struct trial_options){
                        .fuel = 20000000, .total_fuel = 40000000, .keeps_defaults = true});
        bool is_defined = trial_find_defined(&trial, (struct input_set){0});
        modules += trial.program.entry_count != 0;
        verdicts += is_defined;
        struct tally tally = is_defined ? count_written(&trial) : (struct tally){0};
        for (enum grade grade = 0; grade < GRADES; grade++)
            totals[grade] += tally.counts[grade];
        if (getenv("VERBOSE") && trial.program.entry_count && !is_defined)
            printf("%s: %s\n", argv[i], describe_ending(&trial.program, trial.outcome.ending).text);
        if (getenv("VERBOSE") && *tally.miss.text)
            printf("%s: %zu scalars, such as %s\n", argv[i],
                   tally.counts[GRADE_LOOSE] + tally.counts[GRADE_UNKNOWN] +
                       tally.counts[GRADE_UNDEFINED],
                   tally.miss.text);
        free(input.data);
    }
    trial_release(&trial);
    printf(
        "%zu of %zu modules run to a verdict. They write %zu exact scalars, %zu tight, %zu loose, "
        "%zu unknown and %zu undefined.\n",
        verdicts, modules, totals[GRADE_EXACT], totals[GRADE_TIGHT], totals[GRADE_LOOSE],
        totals[GRADE_UNKNOWN], totals[GRADE_UNDEFINED]);
    return 0;
}
