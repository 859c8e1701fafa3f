#include "cli/reduce/reduction.h"

#include "cli/reduce/shrink.h"
#include "cli/reduce/signature.h"
#include "harnesses/support/clock.h"
#include "harnesses/support/files.h"

#include <stdio.h>
#include <xxhash.h>

enum {
    REFUSED_SLOTS = 1 << 16,
    SPARE_FUEL = 20000,
};

static bool is_kind(const struct sighting *sighting, const char *kind)
{
    return sighting->verdict.kind && !strcmp(sighting->verdict.kind, kind);
}

static void replace_words(struct words *own, struct words words)
{
    size_t size = words.count * sizeof *words.at;
    uint32_t *copy = must(malloc(size + 1));
    if (size)
        memcpy(copy, words.at, size);
    free(own->at);
    *own = (struct words){copy, words.count};
}

static void adopt(struct reduction *r, const struct question *question,
                  const struct sighting *sighting)
{
    struct words module = r->question.test.module;
    replace_words(&module, question->test.module);
    r->question = *question;
    r->question.test.module = module;
    r->sighting = *sighting;
    if (sighting->definedness == DEFINEDNESS_PROVED)
        r->question.least = DEFINEDNESS_PROVED;
    replace_words(&r->output, r->probe.output);
    if (r->save && now() > r->saved_at + 1 && !is_kind(sighting, "hang")) {
        r->save(r);
        r->saved_at = now();
    }
}

bool reduction_start(struct reduction *r, struct target target, const struct question *question,
                     double deadline)
{
    *r = (struct reduction){{target, deadline},
                            .blamed = question->passes,
                            .refused = must(calloc(REFUSED_SLOTS, sizeof *r->refused))};
    double start = now();
    struct sighting sighting = probe_ask(&r->probe, question);
    r->seconds_to_ask = now() - start;
    adopt(r, question, &sighting);
    return sighting.verdict.kind;
}

void reduction_free(struct reduction *r)
{
    probe_close(&r->probe);
    test_case_free(&r->question.test);
    free(r->output.at);
    free(r->refused);
}

/* A driver's wrong value is named after the operations behind it, which change as it shrinks. */
static bool is_same(const struct reduction *r, const struct sighting *other)
{
    const struct sighting *best = &r->sighting;
    if (!is_kind(other, best->verdict.kind) || strcmp(other->driver, best->driver) != 0)
        return false;
    return (*best->driver && is_kind(best, "wrong-value")) ||
           !strcmp(plain_symptom(&other->verdict).text, plain_symptom(&best->verdict).text);
}

static bool try_question(struct reduction *r, const struct question *question)
{
    struct sighting sighting = probe_ask(&r->probe, question);
    bool shows = is_same(r, &sighting);
    if (shows)
        adopt(r, question, &sighting);
    return shows;
}

bool reduction_try(struct reduction *r, struct words module)
{
    uint64_t hash = XXH3_64bits(module.at, module.count * sizeof *module.at);
    uint64_t *slot = &r->refused[hash % REFUSED_SLOTS];
    struct question question = r->question;
    question.test.module = module;
    question.test.settings.defined = false; /* the promise was about another module */
    if (*slot != hash && try_question(r, &question))
        return true;
    *slot = hash;
    return false;
}

static struct question with_passes(const struct reduction *r, const char *passes)
{
    struct question question = r->question;
    snprintf(question.passes.text, sizeof question.passes.text, "%s", passes);
    return question;
}

/* A crash may come from an earlier pass's invalid output, so any finding counts. */
static bool fails_somehow(const char *passes, void *context)
{
    struct reduction *r = context;
    struct question question = with_passes(r, passes);
    struct sighting sighting = probe_ask(&r->probe, &question);
    bool fails = sighting.verdict.kind && (!is_kind(&sighting, "hang") || is_same(r, &sighting));
    if (fails)
        adopt(r, &question, &sighting);
    return fails;
}

static bool fails_alike(const char *passes, void *context)
{
    struct question question = with_passes(context, passes);
    return try_question(context, &question);
}

static void drop_passes(struct reduction *r)
{
    struct passes passes = r->question.passes;
    if (r->probe.target.kind == TARGET_OPTIMIZER)
        passes_drop_needless(&passes, fails_alike, r);
}

/* In a smaller module, an earlier pass may be the first to go wrong. */
static void blame_again(struct reduction *r)
{
    struct passes passes = r->question.passes;
    if (r->probe.target.kind == TARGET_OPTIMIZER && strchr(passes.text, ','))
        passes_blame(&passes, fails_alike, r);
    drop_passes(r);
}

static void pin_inputs(struct reduction *r)
{
    if (is_kind(&r->sighting, "wrong-value") || *r->sighting.driver) {
        r->question.set = r->sighting.verdict.set;
        r->question.sets = 1;
    }
}

/* Tries that do not end cost little. A hang that was judged so is asked again, with all its time.
 */
static void hurry(struct reduction *r)
{
    double seconds = is_kind(&r->sighting, "hang") ? 0.5 : 1 + 4 * r->seconds_to_ask;
    if (seconds < question_seconds(&r->question))
        r->question.seconds = seconds;
}

static void blame(struct reduction *r)
{
    pin_inputs(r);
    if (r->probe.target.kind != TARGET_OPTIMIZER)
        return;
    struct passes passes = r->question.passes;
    uint32_t sets = r->question.sets;
    r->question.sets = sets < INPUT_SETS ? sets : INPUT_SETS;
    passes_blame(&passes, fails_somehow, r);
    pin_inputs(r);
    drop_passes(r);
    r->blamed = r->question.passes;
}

/* From here on, a module may be no less defined, and may not run much longer. */
static void require_definedness(struct reduction *r)
{
    struct question question = r->question;
    question.least = DEFINEDNESS_NONE;
    if (!try_question(r, &question))
        return;
    r->question.sets = 1;
    r->question.least = r->sighting.definedness;
    r->question.set = r->sighting.defined_set;
    question = r->question;
    question.fuel = r->question.least == DEFINEDNESS_UNKNOWN
                        ? SPARE_FUEL
                        : 4 * r->sighting.fuel_used + SPARE_FUEL;
    if (r->probe.target.kind != TARGET_DRIVERS && question.fuel < r->probe.target.options.fuel)
        try_question(r, &question);
}

/* What the earlier passes write is a case for the last one alone, however it was reached. */
static void skip_to_last_pass(struct reduction *r)
{
    const char *last = passes_last(r->question.passes.text);
    if (r->probe.target.kind != TARGET_OPTIMIZER || last == r->question.passes.text)
        return;
    struct question question = r->question;
    question.passes.text[last - r->question.passes.text - 1] = '\0';
    if (probe_ask(&r->probe, &question).verdict.kind || !r->probe.output.count)
        return;
    question = with_passes(r, last);
    question.test.module = (struct words){0};
    replace_words(&question.test.module, r->probe.output);
    try_question(r, &question);
    test_case_free(&question.test);
}

static void shrink_given_buffer(struct reduction *r, struct buffer *given)
{
    uint32_t *words = (uint32_t *)given->bytes;
    for (uint32_t i = given->size / 4; i--;) {
        uint32_t word = words[i];
        words[i] = 0;
        probe_restart(&r->probe);
        if (word && !try_question(r, &r->question))
            words[i] = word;
    }
    while (given->size > 4 && !words[given->size / 4 - 1])
        given->size -= 4;
    probe_restart(&r->probe);
}

/* The first seed, and the earliest set, that will do. */
static void shrink_inputs(struct reduction *r)
{
    const struct trial_options *options = &r->probe.target.options;
    if (!is_kind(&r->sighting, "wrong-value"))
        return;
    for (uint32_t i = 0; i < options->given_count; i++)
        shrink_given_buffer(r, (struct buffer *)&options->given[i]);
    struct question question = r->question;
    question.set.seed = question.test.settings.inputs = 0;
    for (question.set.number = 0; question.set.number < INPUT_SETS; question.set.number++)
        if (try_question(r, &question))
            return;
}

static void drop_derivations(struct reduction *r)
{
    struct question question = r->question;
    question.derives = false;
    if (r->probe.target.kind == TARGET_DRIVERS)
        try_question(r, &question);
}

/* An output that does not end proves nothing, until a later pass makes a wrong value of it. */
static void ask_earlier_passes(struct reduction *r)
{
    const char *passes = r->question.passes.text;
    for (const char *comma = passes; !*r->culprit.text && (comma = strchr(comma + 1, ','));) {
        struct question question = r->question;
        question.passes.text[comma - passes] = '\0';
        if (!probe_ask(&r->probe, &question).verdict.is_conclusive && !probe_is_over(&r->probe))
            r->culprit = passes_culprit(question.passes.text);
    }
}

static void find_culprit(struct reduction *r)
{
    /* Other passes fold and unroll with the code that these apply alone. */
    static const char *const lenders[] = {"--simplify-instructions", "--loop-unroll"};
    if (r->probe.target.kind != TARGET_OPTIMIZER || is_kind(&r->sighting, "hang"))
        return;
    for (size_t i = 0; i < COUNT_OF(lenders) && !*r->culprit.text; i++) {
        struct question question = with_passes(r, lenders[i]);
        struct sighting sighting = probe_ask(&r->probe, &question);
        if (is_same(r, &sighting))
            r->culprit = passes_culprit(lenders[i]);
    }
    if (is_kind(&r->sighting, "wrong-value"))
        ask_earlier_passes(r);
}

static void ask_with_marker(struct reduction *r)
{
    struct spvmut_bytes marked = reduction_marked(r);
    struct question question = r->question;
    question.test.module = (struct words){(uint32_t *)marked.data, marked.size / sizeof(uint32_t)};
    if (words_are_equal(question.test.module, r->question.test.module))
        return;
    struct sighting sighting = probe_ask(&r->probe, &question);
    r->refuses_marker = !is_same(r, &sighting) && !probe_is_over(&r->probe);
}

static void reduce(struct reduction *r)
{
    blame(r);
    drop_derivations(r);
    require_definedness(r);
    /* Only the step that broke a module knows that it is invalid, and any edit may mend it. */
    if (is_kind(&r->sighting, "invalid-accepted"))
        return;
    /* The validator cannot judge a cut if it is wrong about this very module. */
    bool may_cut = !is_kind(&r->sighting, "valid-refused");
    shrink_by_steps(r, "equivalent");
    if (may_cut && strchr(r->question.passes.text, ','))
        shrink_by_cuts(r);
    blame_again(r);
    skip_to_last_pass(r);
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = may_cut && shrink_by_cuts(r);
        has_shrunk |= shrink_by_steps(r, may_cut ? "equivalent" : "valid");
    }
    blame_again(r);
    shrink_inputs(r);
    find_culprit(r);
    ask_with_marker(r);
}

/* With all its time. Otherwise the first case comes back. */
static bool confirm_hang(struct reduction *r, const struct question *first,
                         const struct sighting *seen)
{
    struct question question = r->question;
    question.seconds = 0;
    if (try_question(r, &question))
        return true;
    adopt(r, first, seen);
    r->blamed = first->passes;
    return false;
}

/* Returns whether the work reached its end. */
static bool work_in_haste(struct reduction *r, void (*work)(struct reduction *r))
{
    struct question first = r->question;
    struct sighting seen = r->sighting;
    first.test.module = (struct words){0};
    replace_words(&first.test.module, r->question.test.module);
    double deadline = r->probe.deadline;
    if (deadline > 0 && is_kind(&seen, "hang"))
        r->probe.deadline -= question_seconds(&first) + 1;
    hurry(r);
    work(r);
    bool is_done = !probe_is_over(&r->probe);
    r->probe.deadline = deadline;
    if (is_kind(&r->sighting, "hang"))
        is_done &= confirm_hang(r, &first, &seen);
    test_case_free(&first.test);
    return is_done;
}

void reduction_blame(struct reduction *r)
{
    if (r->probe.target.kind == TARGET_OPTIMIZER)
        work_in_haste(r, blame);
}

bool reduction_run(struct reduction *r)
{
    return work_in_haste(r, reduce);
}

struct spvmut_bytes reduction_marked(const struct reduction *r)
{
    const struct test_case *test = &r->question.test;
    struct spvmut_bytes bytes = {(uint8_t *)test->module.at, test->module.count * sizeof(uint32_t)};
    struct spvmut_settings settings = test->settings;
    size_t length = strlen(r->question.passes.text);
    if (r->probe.target.kind != TARGET_OPTIMIZER || r->refuses_marker ||
        length >= sizeof settings.opt)
        return bytes;
    memcpy(settings.opt, r->question.passes.text, length + 1);
    *settings.val = '\0';
    struct spvmut_bytes marked;
    return spvmut_write_settings(harness_mutator(), bytes.data, bytes.size, &settings, &marked)
               ? bytes
               : marked;
}

size_t count_instructions(struct words module)
{
    size_t count = 0;
    for (size_t at = HEADER_WORDS; at < module.count && module.at[at] >> SpvWordCountShift;
         at += module.at[at] >> SpvWordCountShift)
        count++;
    return count;
}
