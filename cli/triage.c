/* Finishes the crash files of someone else's campaign. It only reads them, and works on copies. */
#include "cli/hunt/crashes.h"
#include "cli/hunt/drivers.h"
#include "cli/hunt/finisher.h"
#include "cli/hunt/options.h"
#include "mutator/ir/arena.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define TAKEN "taken" /* an empty file for each input, so that none is counted twice */

enum {
    CLOSING_SECONDS = 60,
    TICK_MICROSECONDS = 20000
};

static struct campaign_options given = {.folder = "triaged"};
static const struct poptOption table[] = {CAMPAIGN_OPTIONS(given), POPT_AUTOHELP POPT_TABLEEND};

/* Matched against a file's name, or with a slash against its folder's and its own. */
static const char *const patterns[] = {
    "crash-*",      "timeout-*",  "oom-*", "leak-*", "clusterfuzz-testcase-*",
    "crashes*/id*", "hangs*/id*",
};

static struct stat own_folder;
static size_t files, new_files;

static bool is_crash_file(const char *path, int base)
{
    const char *parent = memrchr(path, '/', (size_t)base - 1);
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (!fnmatch(patterns[i], strchr(patterns[i], '/') && parent ? parent + 1 : path + base, 0))
            return true;
    return false;
}

static void take_copy(const char *path)
{
    size_t size;
    uint8_t *data = (uint8_t *)read_file(path, SPVMUT_MAX_MODULE_BYTES, &size);
    if (!data) {
        fprintf(stderr, "spirv-mutate: %s: cannot read it (%s)\n", path, strerror(errno));
        return;
    }
    uint64_t hash = XXH3_64bits(data, size);
    char *mark = format(TAKEN "/%016" PRIx64, hash);
    char *copy = format(CRASHES "/crash-%016" PRIx64, hash);
    files++;
    if (access(mark, F_OK) != 0) {
        write_output(copy, (struct spvmut_bytes){data, size});
        write_output(mark, (struct spvmut_bytes){data, 0});
        new_files++;
    }
    free(copy);
    free(mark);
    free(data);
}

static bool is_own_folder(const struct stat *status)
{
    return status->st_dev == own_folder.st_dev && status->st_ino == own_folder.st_ino;
}

static int visit(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    if (kind == FTW_D && is_own_folder(status))
        return FTW_SKIP_SUBTREE;
    if (kind == FTW_F && S_ISREG(status->st_mode) &&
        (!walk->level || is_crash_file(path, walk->base)))
        take_copy(path);
    return FTW_CONTINUE;
}

static void print_totals(size_t findings)
{
    printf("%zu crash files, %zu of them new: %zu distinct findings\n", files, new_files, findings);
    if (count_files(UNCONFIRMED))
        printf("Inputs that did not fail here: %zu, in %s/" UNCONFIRMED " (is --target right?).\n",
               count_files(UNCONFIRMED), given.folder);
}

/* Returns a path that holds in the output folder too. */
static char *find_source(const char *source)
{
    char *whole = realpath(source, NULL);
    struct stat status;
    if (!whole || stat(whole, &status) != 0)
        refuse("%s: cannot read it (%s)", source, strerror(errno));
    if (stat(given.folder, &own_folder) == 0 && is_own_folder(&status))
        refuse("%s: triage never writes among its inputs (choose another --out)", source);
    return whole;
}

int command_triage(int argc, const char **argv)
{
    char *source = parse_arguments(argc, argv, table, "DIR [OPTION...]");
    double time = given.seconds ? (double)parse_number("--time", given.seconds, 3, INT32_MAX) : 1e9;
    char *whole = find_source(source);
    struct campaign campaign = open_campaign(&given);
    double closing = fmin(fmax(1, time / 15), CLOSING_SECONDS);
    double end = campaign.start + time - closing;
    prepare_folder(&campaign, end);
    stat(".", &own_folder);
    make_directories(TAKEN);
    nftw(whole, visit, 16, FTW_ACTIONRETVAL);
    if (!files)
        refuse("%s: it holds no crash files of AFL++, libFuzzer or ClusterFuzz", source);
    free(whole);
    free(source);

    static struct finisher finisher;
    finisher.campaign = &campaign;
    shelf_open(&finisher.shelf);
    catch_interrupts();
    printf("Running the new crash files in %s, and reducing what fails.\n", campaign.target);
    fflush(stdout);
    examine_crashes(&campaign, end);
    while (now() < end && folder_is_writable(&campaign) && finisher_work(&finisher, end))
        usleep(TICK_MICROSECONDS);
    enum exit_status status =
        finisher_close(&finisher, fmin(now(), end) + closing, false, print_totals);
    panel_close(campaign.panel);
    return (int)status;
}
