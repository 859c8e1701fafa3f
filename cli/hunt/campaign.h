/* A hunt, or a triage. It works inside its output folder, under the names below: the engines pass
 * paths through a shell or split them at punctuation, so they never see one of the user's. */
#pragma once

#include "cli/command.h"
#include "cli/process.h"
#include "harnesses/crash_log.h"
#include "harnesses/finding.h"

#define CORPUS "corpus"
#define CRASHES "crashes"   /* inputs that are still to be run again */
#define ARRIVALS "arrivals" /* raw findings, as harnesses store them */
#define WAITING "waiting"   /* later cases of a raw signature, which may have another cause */
#define FINDINGS "findings"
#define SUPPRESSED "suppressed"
#define UNCONFIRMED "unconfirmed" /* what did not happen again */
#define AFL_OUTPUT "afl"
#define WORK "work" /* emptied at each start */
#define HARNESS WORK "/harness"
#define AFL_HARNESS WORK "/harness-afl"
#define AFL_PLUGIN WORK "/plugin.so"

enum {
    MAX_JOBS = 256
};

struct campaign {
    const char *target;
    const char *folder;          /* as the user named it */
    const struct engine *engine; /* NULL in a triage */
    struct panel *panel;         /* NULL unless the target is vulkan */
    uint32_t jobs;
    uint32_t timeout; /* for one input, in seconds */
    double start;
    pid_t processes[MAX_JOBS];
    uint32_t process_count;
};

struct engine {
    const char *name;
    void (*start)(struct campaign *campaign, uint32_t seconds);
    /* Asks it to finish and save what it has. */
    void (*stop)(const struct campaign *campaign);
    const char *corpus; /* the folder of the inputs that it keeps */
};

extern const struct engine libfuzzer_engine, afl_engine;

/* The log of the engine's process with this index. The caller frees it. */
char *engine_log(uint32_t index);
void print_log_tail(const char *path);

/* If there is such a file, sets the variable to a path that holds in the hunt's folder too. */
void keep_in_reach(const char *variable, const char *path);

/* A path under the prefix that this program is installed in. The caller frees it. */
char *installed_path(const char *name);

/* Makes the output folder, enters it, and puts the harness there. Refuses one that cannot run. */
void prepare_folder(const struct campaign *campaign, double deadline);

/* Copies the modules under a folder into the corpus. */
void plant_seeds(const char *folder);
size_t count_files(const char *folder);

/* Notes that a file could not be written, for the reason in errno. */
void note_write_failure(const char *path);
/* False once a write has failed or the disk is nearly full. The first time, it says why. */
bool folder_is_writable(const struct campaign *campaign);
