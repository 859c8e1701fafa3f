#include "cli/hunt/finisher.h"

#include "cli/hunt/crashes.h"
#include "cli/hunt/summary.h"
#include "cli/reduce/refine.h"
#include "cli/report/describe.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DESCRIPTION "report.md"

enum {
    JOBS_PER_SLOT = 4,
    MAX_ATTEMPTS = 3,
    FIRST_SECONDS = 8, /* each further attempt has four times as many */
    HANG_SECONDS = 60,
    GRACE_SECONDS = 20, /* for the description */
};

/* Of the time that the engine's jobs have had. */
#define SHARE_FOR_NEWS 0.5
#define SHARE_FOR_THE_REST 0.2

static uint32_t slot_count(const struct campaign *campaign)
{
    return campaign->engine ? 1 + campaign->jobs / JOBS_PER_SLOT : campaign->jobs;
}

static char *slot_path(const struct finisher *finisher, const struct refinement *slot,
                       const char *name)
{
    return format(WORK "/refine-%td%s", slot - finisher->slots, name);
}

static bool is_news(const struct item *item)
{
    return item->place == IN_FINDINGS && item_is_raw(item) && !item->attempts;
}

/* Lower is sooner. Miscompiles are worth most, and hangs cost most. */
static double rank(const struct shelf *shelf, const struct item *item)
{
    if (item->is_busy || item->place == IN_SUPPRESSED || item_is_reduced(item) ||
        item->attempts >= MAX_ATTEMPTS)
        return INFINITY;
    const char *kind = item_text(item, "kind");
    double order = (!strcmp(kind, "wrong-value") ? 0
                    : !strcmp(kind, "hang")      ? 5
                                                 : 0.5) +
                   (double)item->size / (4.0 * SPVMUT_MAX_MODULE_BYTES);
    if (is_news(item))
        return order;
    if (item->place == IN_FINDINGS)
        return 10 + order + item->attempts;
    struct history history = shelf_history(shelf, item->name);
    return 10 + order + item->attempts + (double)history.refined / (history.causes + 1);
}

static struct item *choose(const struct finisher *finisher)
{
    struct item *best = NULL;
    double least = INFINITY;
    for (struct item *item = finisher->shelf.items; item; item = item->next) {
        double its = rank(&finisher->shelf, item);
        best = its < least ? item : best;
        least = its < least ? its : least;
    }
    const struct campaign *campaign = finisher->campaign;
    if (!best || !campaign->engine)
        return best;
    double share = is_news(best) ? SHARE_FOR_NEWS : SHARE_FOR_THE_REST;
    return finisher->spent <= share * campaign->jobs * (now() - campaign->start) ? best : NULL;
}

static void keep_scratch_in_work(void)
{
    keep_in_reach("TMPDIR", WORK);
}

/* The result has its name only once it is whole. It can do without its description. */
static void start(struct finisher *finisher, struct refinement *slot, struct item *item,
                  double deadline)
{
    double seconds = !strcmp(item_text(item, "kind"), "hang") ? HANG_SECONDS : FIRST_SECONDS;
    *slot = (struct refinement){item, 0, now(),
                                fmin(deadline, now() + ldexp(seconds, 2 * (int)item->attempts))};
    item->is_busy = true;
    item->was_joined = false;
    item->attempts++;
    char *log = slot_path(finisher, slot, ".log");
    slot->process = process_fork(log);
    free(log);
    if (slot->process)
        return;
    keep_scratch_in_work();
    char *draft = slot_path(finisher, slot, ".draft");
    char *result = slot_path(finisher, slot, "");
    remove_tree(draft);
    if (!refine_finding(item->path, draft, slot->deadline))
        end_command(EXIT_INCONCLUSIVE);
    char *stale = format("%s/" DESCRIPTION, draft);
    unlink(stale);
    free(stale);
    if (rename(draft, result) != 0)
        end_command(EXIT_BAD_INPUT);
    signal(SIGTERM, SIG_IGN); /* it asks for the best result, which is this */
    forget_interrupts();
    describe_finding(result);
    end_command(EXIT_CLEAN);
}

/* A deadline of 0 is for a child that has had its time, rather than being asked to stop. */
static void collect(struct finisher *finisher, struct refinement *slot, double deadline)
{
    process_end(slot->process, deadline);
    struct item *item = slot->item;
    char *result = slot_path(finisher, slot, "");
    item->is_busy = false;
    /* If it only did not show, another attempt would go the same way. */
    if (!shelf_replace(&finisher->shelf, item, result) && deadline == 0 && now() < slot->deadline &&
        folder_is_writable(finisher->campaign)) {
        item->attempts = MAX_ATTEMPTS;
        if (item->place == IN_WAITING)
            shelf_dismiss(&finisher->shelf, item);
    }
    remove_tree(result);
    free(result);
    finisher->spent += now() - slot->start;
    slot->item = NULL;
}

bool finisher_work(struct finisher *finisher, double deadline)
{
    shelf_take_arrivals(&finisher->shelf, finisher->campaign, deadline);
    bool is_busy = false;
    for (uint32_t i = 0; i < slot_count(finisher->campaign) && !was_interrupted(); i++) {
        struct refinement *slot = &finisher->slots[i];
        if (slot->item && (process_wait(slot->process, 0) != PROCESS_RUNNING ||
                           now() > slot->deadline + GRACE_SECONDS))
            collect(finisher, slot, 0);
        struct item *item = slot->item || now() > deadline - 0.5 ? NULL : choose(finisher);
        if (item)
            start(finisher, slot, item, deadline);
        is_busy |= slot->item != NULL;
    }
    return is_busy;
}

static void describe_the_rest(const struct shelf *shelf)
{
    for (const struct item *item = shelf->items; item; item = item->next) {
        char *path = format("%s/" DESCRIPTION, item->path);
        if (item->place == IN_FINDINGS && access(path, F_OK) != 0)
            describe_finding(item->path);
        free(path);
    }
}

static void write_report(const struct shelf *shelf)
{
    command_report(2, (const char *[]){"report", ".", NULL});
}

/* Tools may crash or hang on a finding, and the deadline must hold. */
static bool run_apart(void (*job)(const struct shelf *), const struct shelf *shelf, double deadline)
{
    pid_t process = process_fork(WORK "/closing.log");
    if (!process) {
        keep_scratch_in_work();
        job(shelf);
        end_command(EXIT_CLEAN);
    }
    return process_finish(process, deadline - now()) == EXIT_CLEAN;
}

static double part_way(double deadline, double part)
{
    return now() + part * (deadline - now());
}

enum exit_status finisher_close(struct finisher *finisher, double deadline, bool was_cut_short,
                                void (*print_totals)(size_t findings))
{
    const struct campaign *campaign = finisher->campaign;
    struct shelf *shelf = &finisher->shelf;
    forget_interrupts();
    for (uint32_t i = 0; i < slot_count(campaign); i++)
        if (finisher->slots[i].item)
            kill(finisher->slots[i].process, SIGTERM);
    struct summary summary = {0};
    double grace = part_way(deadline, 0.3);
    summary.unexamined = examine_crashes(campaign, folder_is_writable(campaign) ? grace : 0);
    for (uint32_t i = 0; i < slot_count(campaign); i++)
        if (finisher->slots[i].item)
            collect(finisher, &finisher->slots[i], grace);
    summary.unexamined += shelf_take_arrivals(shelf, campaign, part_way(deadline, 0.4));
    size_t findings = shelf_count(shelf, IN_FINDINGS);
    print_totals(findings);
    if (folder_is_writable(campaign)) {
        run_apart(describe_the_rest, shelf, part_way(deadline, 0.5));
        summary.has_report = run_apart(write_report, shelf, deadline);
    }
    was_cut_short |= !folder_is_writable(campaign);
    print_summary(campaign, shelf, summary);
    remove_tree(WORK);
    shelf_close(shelf);
    return findings             ? EXIT_FINDING
           : was_cut_short      ? EXIT_BAD_INPUT
           : summary.unexamined ? EXIT_INCONCLUSIVE
                                : EXIT_CLEAN;
}
