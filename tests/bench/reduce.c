/* Reduces known faults that are buried under equivalent steps, or refines raw findings.
 *   bench-reduce TRIES CASE.spvasm...     each case has an "; opt:" line
 *   bench-reduce refine OUT FINDING...
 * With KEEP=FOLDER, it leaves each buried and reduced module there. */
#include "cli/inquiry.h"
#include "cli/reduce/reduction.h"
#include "cli/reduce/refine.h"
#include "cli/reduce/signature.h"
#include "cli/scratch.h"
#include "harnesses/support/clock.h"

#include <stdio.h>

enum {
    MOST_TRIES = 10000,
    SECONDS = 60,
    STEPS = 300,
    MOST_BATCHES = 2000,
};

static double times[MOST_TRIES];
static uint32_t tries, small;

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static void keep(const char *path, uint32_t seed, const char *stage, struct spvmut_bytes module)
{
    if (!getenv("KEEP"))
        return;
    char *kept = format("%s/%s.%u.%s.spv", getenv("KEEP"), base_name(path), seed, stage);
    write_output(kept, module);
    free(kept);
}

/* A few at a time, leaving out those that hide the fault or bring another to light. */
static bool bury(struct reduction *r, uint64_t seed)
{
    struct message report;
    struct spvmut *mutator = open_mutator(
        (struct spvmut_options){.level = "equivalent", .steps = "5", .skip = "settings"}, &report);
    const struct words *module = &r->question.test.module;
    uint32_t steps = 0;
    for (uint64_t i = 0; steps < STEPS && i < MOST_BATCHES; i++) {
        struct spvmut_bytes mutant;
        if (!spvmut_mutate(mutator, module->at, module->count * sizeof *module->at, SIZE_MAX,
                           seed * MOST_BATCHES + i, &mutant) &&
            reduction_try(r, (struct words){(uint32_t *)mutant.data, mutant.size / 4}))
            steps += 5;
    }
    spvmut_destroy(mutator);
    return steps >= STEPS;
}

static void reduce_buried(const char *path, const struct inquiry *inquiry,
                          const struct question *buried, uint32_t seed)
{
    double start = now();
    struct reduction r;
    reduction_start(&r, inquiry->target, buried, start + SECONDS);
    keep(path, seed, "buried", reduction_marked(&r));
    reduction_run(&r);
    struct spvmut_bytes marked = reduction_marked(&r);
    keep(path, seed, "reduced", marked);
    size_t own = count_instructions(inquiry->question.test.module);
    size_t count = count_instructions((struct words){(uint32_t *)marked.data, marked.size / 4});
    times[tries++] = now() - start;
    small += 4 * count <= 5 * own;
    printf("%-48s %3zu %4zu %3zu %5.2f s %5llu %s: %s\n", base_name(path), own,
           count_instructions(buried->test.module), count, now() - start,
           (unsigned long long)r.probe.questions, r.sighting.verdict.kind,
           reduction_signature(&r).text);
    reduction_free(&r);
}

static void bench_case(const char *path, uint32_t seeds)
{
    struct inquiry inquiry = inquiry_read(path, NULL);
    struct input text = read_bytes(path);
    char *flags = strstr((char *)text.data, "; opt: ");
    if (!flags)
        refuse("%s: it has no '; opt:' line", path);
    flags[strcspn(flags, "\r\n")] = '\0';
    struct passes *passes = &inquiry.question.passes;
    set_flags(passes->text, sizeof passes->text, "; opt:", flags + strlen("; opt: "));
    for (uint32_t seed = 1; seed <= seeds && tries < MOST_TRIES; seed++) {
        struct reduction burial;
        bool shows = reduction_start(&burial, inquiry.target, &inquiry.question, 0);
        burial.question.set = burial.sighting.verdict.set;
        burial.question.sets = 1;
        shows = shows && bury(&burial, seed);
        probe_close(&burial.probe);
        struct question buried = inquiry.question;
        buried.test.module = burial.question.test.module;
        if (shows)
            reduce_buried(path, &inquiry, &buried, seed);
        else
            printf("%-48s does not show\n", base_name(path));
        reduction_free(&burial);
    }
    free(text.data);
    inquiry_free(&inquiry);
}

static void refine(const char *raw, const char *out)
{
    char *folder = format("%s/%s", out, base_name(raw));
    double start = now();
    struct inquiry refined = {0};
    if (refine_finding(raw, folder, start + SECONDS) &&
        inquiry_of_finding(folder, &refined, &(struct message){""}))
        printf("%-32s %4zu %5.1f s %s\n", base_name(raw),
               count_instructions(refined.question.test.module), now() - start,
               inquiry_text(&refined, "signature"));
    else
        printf("%-32s does not show\n", base_name(raw));
    inquiry_free(&refined);
    free(folder);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        refuse("usage: bench-reduce TRIES CASE.spvasm... | refine OUT FINDING...");
    setvbuf(stdout, NULL, _IOLBF, 0);
    atexit(scratch_remove);
    if (!strcmp(argv[1], "refine")) {
        for (int i = 3; i < argc; i++)
            refine(argv[i], argv[2]);
        return 0;
    }
    puts("case; instructions: its own, buried, reduced; time; tries; signature");
    for (int i = 2; i < argc; i++)
        bench_case(argv[i], (uint32_t)parse_number("TRIES", argv[1], 1, MOST_TRIES));
    qsort(times, tries, sizeof *times, compare_times);
    printf("%u of %u are at most 1.25 times their own size; the median takes %.1f s\n", small,
           tries, times[tries / 2]);
}
