/* What comparing values adds to a run of fuzz-opt, on modules that do not crash the optimizer.
 * Usage: bench-oracle MODULE... */
#include "cli/command.h"
#include "harnesses/oracles/optimizer.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    double optimizing = 0;
    double validating = 0;
    double comparing = 0;
    size_t runs = 0;
    size_t changed = 0;
    size_t conclusive = 0;
    for (int i = 1; i < argc; i++) {
        size_t size;
        char *data = read_file(argv[i], SPVMUT_MAX_MODULE_BYTES, &size);
        if (!data)
            refuse("%s: cannot read it", argv[i]);
        struct test_case test = test_case_read((uint8_t *)data, size);
        struct words output = {0};
        double start = processor_seconds();
        bool is_valid = test_case_validate(&test);
        double validated = processor_seconds();
        bool has_output =
            is_valid && optimize(test.module, test.settings.env, test_case_passes(&test), &output);
        double optimized = processor_seconds();
        bool is_changed = has_output && !words_are_equal(test.module, output) &&
                          !judge_validity(&test, output).kind;
        double checked = processor_seconds();
        if (is_changed)
            conclusive += judge_values(&test, output, effort_for_fuzzing(&test)).is_conclusive;
        comparing += processor_seconds() - checked;
        optimizing += optimized - validated;
        validating += validated - start + checked - optimized;
        runs++;
        changed += is_changed;
        free(output.at);
        free(data);
        test_case_free(&test);
    }
    printf("%zu runs: %.0f us optimizing, %.0f us validating and %.0f us comparing, which adds "
           "%.1f%%. "
           "%zu of %zu changed modules get a verdict.\n",
           runs, 1e6 * optimizing / (double)runs, 1e6 * validating / (double)runs,
           1e6 * comparing / (double)runs, 100 * comparing / (optimizing + validating), conclusive,
           changed);
    return 0;
}
