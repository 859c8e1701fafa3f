#include "tests/rules.h"

#include "harnesses/support/files.h"
#include "mutator/ir/module.h"

#include <stdio.h>
#include <stdlib.h>

static const struct expectation {
    const char *step;      /* without "break-" */
    const char *fragments; /* of the validator's message, any one of them, separated by '|' */
    int missed_through;    /* the last year whose release is known to accept some results */
} expectations[] = {
#include "tests/rule_messages.inc"
};

static const struct expectation *expectation_for(const char *step)
{
    static const struct expectation none = {"", ""};
    for (size_t i = 0; i < COUNT_OF(expectations); i++)
        if (!strcmp(step + strlen("break-"), expectations[i].step))
            return &expectations[i];
    return &none;
}

static bool has_fragment(const char *message, const char *fragments)
{
    while (*fragments) {
        size_t length = strcspn(fragments, "|");
        if (memmem(message, strlen(message), fragments, length))
            return true;
        fragments += length + (fragments[length] == '|');
    }
    return false;
}

void rule_pool_add(struct rule_pool *pool, struct spvmut_bytes module)
{
    enum {
        AGES = 3
    };
    struct spvmut *mutator = must(spvmut_create(&(struct spvmut_options){
        .level = "equivalent", .steps = "30", .skip = "settings", .budget = "bytes=12000"}));
    for (uint32_t age = 0; age < AGES; age++) {
        struct test_case test = test_case_read(module.data, module.size);
        bool is_valid =
            test_case_validate(&test) &&
            !spvmut_write_settings(mutator, module.data, module.size, &test.settings, &module);
        test_case_free(&test);
        if (!is_valid)
            break;
        pool->at = must(realloc(pool->at, (pool->count + 1) * sizeof *pool->at));
        pool->at[pool->count++] = test_case_read(module.data, module.size);
        if (spvmut_mutate(mutator, module.data, module.size, SIZE_MAX, pool->count, &module))
            break;
    }
    spvmut_destroy(mutator);
}

void rule_pool_free(struct rule_pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        test_case_free(&pool->at[i]);
    free(pool->at);
}

static void save(const char *step, const char *outcome, struct spvmut_bytes module)
{
    char *path = format("%s-%s.spv", step, outcome);
    write_file(path, module.data, module.size);
    free(path);
}

struct rule_tally rule_measure(const char *step, const struct rule_pool *pool, size_t times,
                               bool saves)
{
    enum {
        STRIDE = 7919 /* a prime, so that a few tries reach unlike modules */
    };
    struct spvmut *mutator = must(spvmut_create(
        &(struct spvmut_options){.only = step, .budget = "bytes=4000000", .check = !saves}));
    struct rule_tally tally = {0};
    for (size_t call = 0;
         tally.own + tally.other + tally.accepted < times && call < times + pool->count; call++) {
        const struct test_case *input = &pool->at[call * STRIDE % pool->count];
        struct spvmut_bytes bytes;
        struct message why;
        enum spvmut_status status = spvmut_mutate(
            mutator, input->module.at, input->module.count * sizeof(uint32_t), SIZE_MAX, call, &bytes);
        if (status == SPVMUT_BROKEN_STEP) {
            tally.other++;
            tally.other_message = (struct message){"the checker objects"};
        }
        if (status != SPVMUT_OK)
            continue;
        struct test_case broken = test_case_read(bytes.data, bytes.size);
        if (validate(broken.module, input->settings.env, "", &why)) {
            if (!tally.accepted++ && saves)
                save(step, "accepted", bytes);
        } else if (has_fragment(why.text, expectation_for(step)->fragments)) {
            tally.own++;
        } else if (!tally.other++) {
            why.text[strcspn(why.text, "\n")] = '\0';
            tally.other_message = why;
            if (saves)
                save(step, "other", bytes);
        }
        test_case_free(&broken);
    }
    spvmut_destroy(mutator);
    return tally;
}

bool rule_passes(const char *step, const struct rule_tally *tally)
{
    bool may_be_missed = tools_release_year() <= expectation_for(step)->missed_through;
    return tally->own + tally->accepted && !tally->other && (!tally->accepted || may_be_missed);
}
