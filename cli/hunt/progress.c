#include "cli/hunt/progress.h"

#include "mutator/engines/ledger.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define LEDGER WORK "/ledger"
#define PROGRESS_TABLE "progress.csv"
#define PROGRESS_HEADER "seconds,runs,coverage,corpus,findings\n"
#define STEPS_TABLE "steps.csv"

enum {
    LIVE_SECONDS = 1,
    PLAIN_SECONDS = 10,
    LEAST_ROW_SECONDS = 2,
    ROW_SPACING = 200, /* rows are the time so far over this apart, so that a table stays small */
    MAX_TABLE_BYTES = 1 << 26,
};

static struct {
    const struct campaign *campaign;
    struct ledger *ledger;
    double end, next_row, last_line;
    uint64_t runs_at_last_line;
    bool has_live_line;
    struct {
        uint64_t seconds, runs, coverage;
    } earlier;
} progress;

/* The numbers of a row, which are separated by commas. */
static void read_numbers(const char *row, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *rest;
        numbers[i] = strtoull(row, &rest, 10);
        row = rest + (*rest == ',');
    }
}

/* A row that was cut short goes. */
static void resume_progress(void)
{
    size_t size;
    char *table = read_file(PROGRESS_TABLE, MAX_TABLE_BYTES, &size);
    const char *end = table ? memrchr(table, '\n', size) : NULL;
    const char *row = end ? memrchr(table, '\n', (size_t)(end - table)) : NULL;
    uint64_t numbers[3] = {0};
    if (row)
        read_numbers(row + 1, numbers, 3);
    progress.earlier.seconds = numbers[0];
    progress.earlier.runs = numbers[1];
    progress.earlier.coverage = numbers[2];
    const char *kept = row ? table : PROGRESS_HEADER;
    size = row ? (size_t)(end + 1 - table) : strlen(kept);
    write_output(PROGRESS_TABLE, (struct spvmut_bytes){(const uint8_t *)kept, size});
    free(table);
}

static void resume_steps(void)
{
    size_t size;
    char *table = read_file(STEPS_TABLE, MAX_TABLE_BYTES, &size);
    struct spvmut_step_info step;
    for (size_t i = 0; table && i < LEDGER_STEPS && spvmut_describe_step(i, &step); i++) {
        char *start = format("\n%s,", step.name);
        const char *row = strstr(table, start);
        uint64_t numbers[3] = {0};
        if (row)
            read_numbers(row + strlen(start), numbers, 3);
        progress.ledger->steps[i].applied = numbers[0];
        progress.ledger->steps[i].kept = numbers[1];
        progress.ledger->steps[i].findings = numbers[2];
        free(start);
    }
    free(table);
}

void progress_open(const struct campaign *campaign, double end)
{
    /* Written out in full: on a full disk, a store into a hole would be a fatal signal. */
    uint8_t *zeros = must(calloc(1, sizeof(struct ledger)));
    write_output(LEDGER, (struct spvmut_bytes){zeros, sizeof(struct ledger)});
    free(zeros);
    setenv(LEDGER_VARIABLE, LEDGER, 1);
    if (!(progress.ledger = ledger_map()))
        refuse("%s: cannot map a file there (%s); choose a folder on a local disk",
               campaign->folder, strerror(errno));
    progress.ledger->hunt = getpid();
    progress.campaign = campaign;
    progress.end = end;
    progress.last_line = now();
    resume_progress();
    resume_steps();
}

static void write_steps(void)
{
    char *table;
    size_t size;
    FILE *stream = must(open_memstream(&table, &size));
    fputs("step,applied,kept,findings\n", stream);
    struct spvmut_step_info step;
    for (size_t i = 0; i < LEDGER_STEPS && spvmut_describe_step(i, &step); i++) {
        const struct step_tally *tally = &progress.ledger->steps[i];
        fprintf(stream, "%s,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", step.name,
                (uint64_t)tally->applied, (uint64_t)tally->kept, (uint64_t)tally->findings);
    }
    fclose(stream);
    if (!write_file(STEPS_TABLE, table, size))
        note_write_failure(STEPS_TABLE);
    free(table);
}

/* A resumed engine has to run its corpus again before the ledger has caught up. */
static uint64_t coverage(void)
{
    uint64_t seen = progress.ledger->coverage;
    return seen > progress.earlier.coverage ? seen : progress.earlier.coverage;
}

static void write_tables(size_t findings)
{
    double seconds = now() - progress.campaign->start;
    FILE *table = fopen(PROGRESS_TABLE, "a");
    if (table)
        fprintf(table, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%zu,%zu\n",
                progress.earlier.seconds + (uint64_t)(seconds + 0.5),
                progress.earlier.runs + progress.ledger->runs, coverage(),
                count_files(progress.campaign->engine->corpus), findings);
    if (!table || fclose(table) != 0)
        note_write_failure(PROGRESS_TABLE);
    write_steps();
    progress.next_row = now() + fmin(60, fmax(LEAST_ROW_SECONDS, seconds / ROW_SPACING));
}

void progress_make_room(void)
{
    if (progress.has_live_line)
        fputs("\r\033[K", stdout);
    progress.has_live_line = false;
    fflush(stdout);
}

void progress_update(size_t findings)
{
    if (now() >= progress.next_row)
        write_tables(findings);
    bool is_live = isatty(STDOUT_FILENO);
    double passed = now() - progress.last_line;
    if (passed < (is_live ? LIVE_SECONDS : PLAIN_SECONDS))
        return;
    uint64_t runs = progress.ledger->runs;
    long left = lround(fmax(0, progress.end - now()));
    progress_make_room();
    printf("%ld:%02ld left, %" PRIu64 " runs (%.0f/s), coverage %" PRIu64
           ", %zu distinct findings%s",
           left / 60, left % 60, runs, (double)(runs - progress.runs_at_last_line) / passed,
           coverage(), findings, is_live ? "" : "\n");
    fflush(stdout);
    progress.has_live_line = is_live;
    progress.runs_at_last_line = runs;
    progress.last_line = now();
}

void progress_close(size_t findings)
{
    write_tables(findings);
    progress_make_room();
    double seconds = now() - progress.campaign->start;
    uint64_t runs = progress.ledger->runs;
    printf("%.0f s: %" PRIu64 " runs (%.0f/s), coverage %" PRIu64
           ", %zu modules in the corpus, %zu distinct findings\n",
           seconds, runs, (double)runs / seconds, coverage(),
           count_files(progress.campaign->engine->corpus), findings);
}
