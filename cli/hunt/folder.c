/* Lays out a hunt's folder. */
#include "cli/hunt/campaign.h"

#include "cli/hunt/progress.h"
#include "mutator/ir/arena.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LOCK ".hunt"

enum {
    LOG_TAIL_BYTES = 1200,
    /* A hunt stops while there is still room for what it has just found. */
    LEAST_FREE_BYTES = 4 << 20,
    LEAST_FREE_FILES = 256,
};

static struct message write_failure;

char *engine_log(uint32_t index)
{
    return format("engine-%u.log", index);
}

void print_log_tail(const char *path)
{
    size_t size;
    char *log = read_file(path, MAX_LOG_BYTES, &size);
    fputs(log ? log + (size > LOG_TAIL_BYTES ? size - LOG_TAIL_BYTES : 0) : "", stderr);
    free(log);
}

char *installed_path(const char *name)
{
    char *program = must(realpath("/proc/self/exe", NULL));
    char *path = format("%s/%s", dirname(dirname(program)), name);
    free(program);
    return path;
}

void note_write_failure(const char *path)
{
    if (!*write_failure.text)
        snprintf(write_failure.text, sizeof write_failure.text, "cannot write %s (%s)", path,
                 strerror(errno));
}

bool folder_is_writable(const struct campaign *campaign)
{
    static bool has_told;
    struct statvfs disk;
    if (!*write_failure.text && statvfs(".", &disk) == 0 &&
        ((disk.f_blocks && disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES) ||
         (disk.f_files && disk.f_favail < LEAST_FREE_FILES)))
        snprintf(write_failure.text, sizeof write_failure.text, "the disk is nearly full");
    if (*write_failure.text && !has_told) {
        progress_make_room();
        fprintf(stderr,
                "spirv-mutate: %s: %s. Every finding is kept; make room, and the same "
                "command goes on.\n",
                campaign->folder, write_failure.text);
        has_told = true;
    }
    return !*write_failure.text;
}

void keep_in_reach(const char *variable, const char *path)
{
    char *whole = path ? realpath(path, NULL) : NULL;
    if (whole)
        setenv(variable, whole, 1);
    free(whole);
}

static bool is_empty_folder(void)
{
    DIR *folder = opendir(".");
    int entries = 0;
    while (folder && readdir(folder))
        entries++;
    if (folder)
        closedir(folder);
    return entries <= 2;
}

/* What was half written when an earlier run was killed. */
static void remove_leftovers(void)
{
    glob_t paths = {0};
    glob("{" WORK ",{" ARRIVALS "," FINDINGS "," UNCONFIRMED "}/.draft-*,{.," CORPUS "," CRASHES
         "," FINDINGS "/*}/*.[0-9]*.tmp}",
         GLOB_BRACE, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        remove_tree(paths.gl_pathv[i]);
    globfree(&paths);
}

/* A killed hunt's children take a moment to go. */
static bool is_locked_by_another(int lock)
{
    for (double deadline = now() + 0.5; now() < deadline; usleep(10000))
        if (flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return false;
    return true;
}

/* A hunt removes files of its own, so it never takes over a folder that holds someone else's. */
static void enter(const char *folder)
{
    if (!make_directories(folder) || chdir(folder) != 0)
        refuse("%s: cannot use it as a folder (%s)", folder, strerror(errno));
    if (access(LOCK, F_OK) != 0 && !is_empty_folder())
        refuse("%s: it holds other files (choose a new or empty folder, or an earlier hunt's)",
               folder);
    int lock = open(LOCK, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        refuse("%s: cannot write there (%s)", folder, strerror(errno));
    if (is_locked_by_another(lock))
        refuse("%s: another hunt is running there", folder);
    remove_leftovers();
    static const char *const parts[] = {WORK, CORPUS, CRASHES, ARRIVALS, FINDINGS};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!make_directories(parts[i]))
            refuse("%s: cannot write there (%s)", folder, strerror(errno));
}

static void link_part(const char *name, const char *link, const char *needs)
{
    char *path = installed_path(name);
    if (access(path, R_OK) != 0)
        refuse("%s is missing (install %s, and build again)", path, needs);
    if (symlink(path, link) != 0)
        refuse("cannot link %s (%s)", link, strerror(errno));
    free(path);
}

/* A harness that cannot run, for want of a driver say, fails even on an empty input. */
static void check_harness(const struct campaign *campaign, double deadline)
{
    const char *const argv[] = {HARNESS, WORK "/empty", NULL};
    write_output(argv[1], (struct spvmut_bytes){(const uint8_t *)"", 0});
    pid_t process = process_start(argv, (const char *const[]){NULL}, WORK "/check.log");
    if (process_finish(process, deadline - now()) > 0) {
        print_log_tail(WORK "/check.log");
        refuse("fuzz-%s cannot run", campaign->target);
    }
}

void prepare_folder(const struct campaign *campaign, double deadline)
{
    enter(campaign->folder);
    if (!folder_is_writable(campaign))
        end_command(EXIT_BAD_INPUT);
    char name[64];
    snprintf(name, sizeof name, "bin/fuzz-%s", campaign->target);
    link_part(name, HARNESS, "clang and libclang-rt-dev");
    if (campaign->engine == &afl_engine) {
        snprintf(name, sizeof name, "bin/fuzz-%s-afl", campaign->target);
        link_part(name, AFL_HARNESS, "afl++");
        link_part("lib/libspirv-mutate-afl.so", AFL_PLUGIN, "afl++");
    }
    setenv(FINDINGS_VARIABLE, ARRIVALS, 1);
    check_harness(campaign, deadline);
}
