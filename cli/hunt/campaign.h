/* A hunt. It works inside its output folder, under the names below: the engines pass paths
 * through a shell or split them at punctuation, so they never see one of the user's. */
#pragma once

#include "cli/command.h"
#include "cli/process.h"
#include "harnesses/crash_log.h"
#include "harnesses/finding.h"

#define CORPUS "corpus"
#define FINDINGS "findings"
#define UNCONFIRMED "unconfirmed" /* crashes that did not happen again */
#define WORK "work"               /* emptied at each start */
#define HARNESS WORK "/harness"
#define AFL_HARNESS WORK "/harness-afl"
#define AFL_PLUGIN WORK "/plugin.so"

enum {
    MAX_JOBS = 256
};

struct campaign {
    const char *target;
    const struct engine *engine;
    uint32_t jobs;
    uint32_t timeout; /* for one input, in seconds */
    pid_t processes[MAX_JOBS];
    uint32_t process_count;
};

struct engine {
    const char *name;
    const char *crashes; /* a glob pattern for the inputs that it saved */
    void (*start)(struct campaign *campaign, uint32_t seconds);
    /* Asks it to finish and save what it has. */
    void (*stop)(const struct campaign *campaign);
    void (*read_progress)(const struct campaign *campaign, uint64_t *runs, uint64_t *corpus);
};

extern const struct engine libfuzzer_engine, afl_engine;

/* The log of the engine's process with this index. The caller frees it. */
char *engine_log(uint32_t index);

/* If there is such a file, sets the variable to a path that holds in the hunt's folder too. */
void keep_in_reach(const char *variable, const char *path);

/* Makes the output folder, enters it, and puts the harness and the seeds there. */
void prepare_folder(const struct campaign *campaign, const char *folder);

/* Runs the engine's saved inputs again, and turns those that fail into findings, until the
 * deadline. Returns how many are still waiting. */
size_t triage_crashes(const struct campaign *campaign, double deadline);

/* Prints each finding if `list` is set, and returns how many there are. */
size_t summarize_findings(const char *folder, bool list);
