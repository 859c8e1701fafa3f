/* Breaks each rule in fresh and mutated modules, and tallies what the linked validator says.
 *
 * Usage: bench-rules TIMES FILE...
 * For each near-valid step it prints how often the validator refused the result for the step's own
 * rule, refused it for another, accepted it, and crashed. The first of each other outcome is saved
 * as STEP-OUTCOME.spv. Exits with 1 if an outcome is not in tests/rule_messages.inc. */
#include "tests/rules.h"
#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc < 3)
        refuse("usage: bench-rules TIMES FILE...");
    size_t times = parse_number("TIMES", argv[1], 1, UINT32_MAX);
    struct rule_pool pool = {0};
    for (int i = 2; i < argc; i++) {
        struct spvmut_bytes bytes;
        char *data = read_file(argv[i], SPVMUT_MAX_MODULE_BYTES, &bytes.size);
        if (!data)
            refuse("%s: cannot read it", argv[i]);
        bytes.data = (uint8_t *)data;
        rule_pool_add(&pool, bytes);
        free(data);
    }
    if (!pool.count)
        refuse("none of the files is a valid module");
    bool all_pass = true;
    struct spvmut_step_info step;
    for (size_t i = 0; spvmut_describe_step(i, &step); i++) {
        if (strcmp(step.level, "near-valid") != 0)
            continue;
        struct rule_tally tally = rule_measure(step.name, &pool, times, true);
        bool passes = rule_passes(step.name, &tally);
        printf("%-36s %6zu own rule, %zu another, %zu accepted, %zu crashed%s%.300s\n", step.name,
               tally.own, tally.other, tally.accepted, tally.crashed, passes ? "" : "; UNEXPECTED ",
               tally.other_message.text);
        fflush(stdout);
        all_pass &= passes;
    }
    rule_pool_free(&pool);
    return !all_pass;
}
