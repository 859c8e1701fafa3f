#include "harnesses/oracles/optimizer.h"

#include "harnesses/finding.h"
#include "harnesses/oracles/refinement.h"

enum {
    FUZZING_FUEL = 60000,
    FUZZING_FUEL_PER_WORD = 14,
};

/* Passes whose output need not refine their input. docs/harnesses.md lists them too. */
static const struct exemption {
    const char *flag, *reason;
} exemptions[] = {
    {"--convert-to-sampled-image", "changes descriptors"},
    {"--descriptor-array-scalar-replacement", "changes bindings"},
    {"--descriptor-composite-scalar-replacement", "changes bindings"},
    {"--descriptor-scalar-replacement", "changes bindings"},
    {"--eliminate-dead-input-components", "changes the stage's interface"},
    {"--inst-", "adds buffers and checks"},
    {"--legalize-multidim-array", "changes descriptors"},
    {"--relax-float-ops", "lowers precision"},
    {"--replace-invalid-opcode", "replaces results by made-up values"},
    {"--resolve-binding-conflicts", "changes bindings"},
    {"--set-spec-const-default-value", "changes constants"},
    {"--split-combined-image-sampler", "changes descriptors"},
    {"--struct-packing", "changes layouts"},
    {"--switch-descriptorset", "changes bindings"},
};

/* Their output needs SPIR-V 1.3, by design. */
static bool suits_version(const struct test_case *test)
{
    const char *passes = test_case_passes(test);
    return test->module.at[1] >= SPIRV_VERSION(1, 3) ||
           (!strstr(passes, "--amd-ext-to-khr") && !strstr(passes, "--upgrade-memory-model"));
}

struct effort effort_for_fuzzing(const struct test_case *test)
{
    return (struct effort){
        {.fuel = FUZZING_FUEL, .total_fuel = FUZZING_FUEL_PER_WORD * test->module.count},
        first_set_for(test->module, test->settings.inputs),
        INPUT_SETS};
}

struct verdict judge_validity(const struct test_case *test, struct words output)
{
    struct verdict verdict = {.is_conclusive = true};
    if (!suits_version(test) || validate(output, test->settings.env, "", &verdict.detail))
        return verdict;
    verdict.kind = "invalid-output";
    verdict.symptom = verdict.detail;
    strip_numbers(verdict.symptom.text);
    return verdict;
}

struct verdict judge_values(const struct test_case *test, struct words output, struct effort effort)
{
    const char *passes = test_case_passes(test);
    for (size_t i = 0; i < COUNT_OF(exemptions); i++) {
        if (strstr(passes, exemptions[i].flag)) {
            struct verdict verdict = inconclusive("values are not compared, since %s %s",
                                                  exemptions[i].flag, exemptions[i].reason);
            verdict.is_conclusive = true;
            return verdict;
        }
    }
    if (!suits_version(test))
        return inconclusive("one of the passes needs SPIR-V 1.3");
    effort.options.keeps_defaults = strstr(passes, "--freeze-spec-const");
    return judge_refinement(test->module, output, effort.options, effort.first, effort.sets);
}
