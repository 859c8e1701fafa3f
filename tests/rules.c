#include "tests/rules.h"

#include "harnesses/support/files.h"
#include "mutator/ir/module.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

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

struct measurement {
    const char *step;
    const struct rule_pool *pool;
    struct spvmut *mutator;
    size_t times, call;
    bool saves, is_validating;
    struct rule_tally tally;
};

static const struct test_case *input_of(const struct measurement *m)
{
    enum {
        STRIDE = 7919 /* a prime, so that a few tries reach unlike modules */
    };
    return &m->pool->at[m->call * STRIDE % m->pool->count];
}

static enum spvmut_status apply(const struct measurement *m, struct spvmut_bytes *broken)
{
    struct words input = input_of(m)->module;
    return spvmut_mutate(m->mutator, input.at, input.count * sizeof(uint32_t), SIZE_MAX, m->call,
                         broken);
}

static void measure_call(struct measurement *m)
{
    struct rule_tally *tally = &m->tally;
    struct spvmut_bytes bytes;
    enum spvmut_status status = apply(m, &bytes);
    if (status == SPVMUT_BROKEN_STEP)
        abort();
    if (status != SPVMUT_OK)
        return;
    struct message why;
    struct test_case broken = test_case_read(bytes.data, bytes.size);
    m->is_validating = true;
    bool is_accepted = validate(broken.module, input_of(m)->settings.env, "", &why);
    m->is_validating = false;
    if (is_accepted) {
        if (!tally->accepted++ && m->saves)
            save(m->step, "accepted", bytes);
    } else if (has_fragment(why.text, expectation_for(m->step)->fragments)) {
        tally->own++;
    } else if (!tally->other++) {
        why.text[strcspn(why.text, "\n")] = '\0';
        tally->other_message = why;
        if (m->saves)
            save(m->step, "other", bytes);
    }
    test_case_free(&broken);
}

static bool is_finished(const struct measurement *m)
{
    return m->tally.own + m->tally.other + m->tally.accepted + m->tally.crashed >= m->times ||
           m->call >= m->times + m->pool->count;
}

/* The validator may crash, so a child process goes on until it does. */
static void measure_until_crash(struct measurement *m)
{
    pid_t child = fork();
    if (!child) {
        signal(SIGSEGV, SIG_DFL);
        for (; !is_finished(m); m->call++)
            measure_call(m);
        _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        abort();
    if (!status)
        return;
    struct spvmut_bytes bytes;
    if (!m->is_validating) {
        m->tally.other++;
        m->tally.other_message = (struct message){"the step crashed, or the checker objects"};
    } else if (!m->tally.crashed++ && m->saves && apply(m, &bytes) == SPVMUT_OK) {
        save(m->step, "crash", bytes);
    }
    m->is_validating = false;
    m->call++;
}

struct rule_tally rule_measure(const char *step, const struct rule_pool *pool, size_t times,
                               bool saves)
{
    struct measurement *m =
        mmap(NULL, sizeof *m, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (m == MAP_FAILED)
        abort();
    struct spvmut_options options = {.only = step, .budget = "bytes=4000000", .check = !saves};
    *m = (struct measurement){step, pool, must(spvmut_create(&options)), times, .saves = saves};
    while (!is_finished(m))
        measure_until_crash(m);
    struct rule_tally tally = m->tally;
    spvmut_destroy(m->mutator);
    munmap(m, sizeof *m);
    return tally;
}

bool rule_passes(const char *step, const struct rule_tally *tally)
{
    bool may_be_missed = tools_release_year() <= expectation_for(step)->missed_through;
    return tally->own + tally->accepted && !tally->other && (!tally->accepted || may_be_missed);
}
