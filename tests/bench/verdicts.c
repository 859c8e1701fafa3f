/* How many modules the interpreter runs to a verdict, as `run` does, and how much it knows of the
 * scalars that they write. Usage: bench-verdicts MODULE... With VERBOSE=1, it names the misses. */
#include "cli/input.h"
#include "tests/bench/grades.h"

#include <stdio.h>
#include <stdlib.h>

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
    printf("%zu of %zu modules run to a verdict. ", verdicts, modules);
    print_grades(totals);
    return 0;
}
