/* Lays out a hunt's folder. */
#include "cli/hunt/campaign.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LOCK ".hunt"

char *engine_log(uint32_t index)
{
    return format("engine-%u.log", index);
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
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        refuse("%s: another hunt is running there", folder);
    remove_tree(WORK);
    if (!make_directories(WORK) || !make_directories(CORPUS) || !make_directories(FINDINGS))
        refuse("%s: cannot write there (%s)", folder, strerror(errno));
}

/* Frees `path`. */
static void link_part(char *path, const char *link, const char *needs)
{
    if (access(path, R_OK) != 0)
        refuse("%s is missing (install %s, and build again)", path, needs);
    if (symlink(path, link) != 0)
        refuse("cannot link %s (%s)", link, strerror(errno));
    free(path);
}

static int is_module(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && !strcmp(suffix, ".spv");
}

static void copy_seed(const char *seeds, const char *name)
{
    char *source = format("%s/%s", seeds, name);
    char *copy = format(CORPUS "/%s", name);
    size_t size;
    char *data = read_file(source, SPVMUT_MAX_MODULE_BYTES, &size);
    if (!data)
        refuse("%s: cannot read it (%s)", source, strerror(errno));
    write_output(copy, (struct spvmut_bytes){(uint8_t *)data, size});
    free(data);
    free(copy);
    free(source);
}

void prepare_folder(const struct campaign *campaign, const char *folder)
{
    char *program = must(realpath("/proc/self/exe", NULL));
    const char *prefix = dirname(dirname(program));
    enter(folder);
    link_part(format("%s/bin/fuzz-%s", prefix, campaign->target), HARNESS,
              "clang and libclang-rt-dev");
    if (campaign->engine == &afl_engine) {
        link_part(format("%s/bin/fuzz-%s-afl", prefix, campaign->target), AFL_HARNESS, "afl++");
        link_part(format("%s/lib/libspirv-mutate-afl.so", prefix), AFL_PLUGIN, "afl++");
    }

    char *seeds = format("%s/share/spirv-mutate/seeds", prefix);
    struct dirent **entries;
    int count = scandir(seeds, &entries, is_module, NULL);
    if (count <= 0)
        refuse("%s holds no seeds (build again)", seeds);
    for (int i = 0; i < count; i++) {
        copy_seed(seeds, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    free(seeds);
    free(program);
}
