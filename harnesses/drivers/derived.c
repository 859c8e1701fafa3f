#include "harnesses/drivers/derived.h"

#include "harnesses/drivers/statistics.h"
#include "harnesses/support/clock.h"

#include <xxhash.h>

const char *derivation_name(enum derivation derivation)
{
    return derivation == DERIVE_VARIANT ? "variant" : "optimized form";
}

static struct words make_variant(struct words module)
{
    size_t size = module.count * sizeof *module.at;
    struct spvmut_bytes bytes;
    if (spvmut_mutate(harness_mutator(), module.at, size, SIZE_MAX, XXH3_64bits(module.at, size),
                      &bytes) != SPVMUT_OK)
        bytes = (struct spvmut_bytes){0};
    return test_case_read(bytes.data, bytes.size).module;
}

struct test_case derive_module(struct panel *panel, const struct test_case *test,
                               enum derivation derivation)
{
    struct test_case derived = {.settings = test->settings};
    if (derivation == DERIVE_VARIANT)
        derived.module = make_variant(test->module);
    double start = now();
    if (derivation == DERIVE_OPTIMIZED) {
        derived.module = panel_optimize(panel, test->module, test->settings.env);
        derived.settings.defined = false;
    }
    struct message why;
    bool is_good = derived.module.count && !words_are_equal(derived.module, test->module) &&
                   validate(derived.module, test->settings.env, "", &why);
    tally_seconds(&driver_statistics()->tools_time, now() - start);
    if (is_good)
        return derived;
    test_case_free(&derived);
    return (struct test_case){0};
}
