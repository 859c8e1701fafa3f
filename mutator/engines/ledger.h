/* A hunt's running totals, in a file that all of its processes map. It lasts for one run of the
 * command, and is no stored format. A harness cannot tell which steps made its input, since under
 * AFL++ they ran in another process, so the mutator leaves a note under each mutant's hash. */
#pragma once

#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define LEDGER_VARIABLE "SPVMUT_LEDGER"

enum {
    LEDGER_STEPS = 512,
    LEDGER_NOTES = 1024,
    LEDGER_SIGNATURES = 8192,
    LEDGER_FEATURES = 1 << 22,
};

struct ledger {
    pid_t hunt;
    _Atomic uint64_t runs, coverage;
    struct step_tally {
        _Atomic uint64_t applied, kept, findings;
    } steps[LEDGER_STEPS]; /* in the order of spvmut_describe_step */
    struct mutant_note {
        _Atomic uint64_t hash;
        uint64_t steps[LEDGER_STEPS / 64];
    } notes[LEDGER_NOTES];
    struct sightings {
        _Atomic uint64_t key, count;
    } sightings[LEDGER_SIGNATURES];
    _Atomic uint8_t seen[LEDGER_FEATURES / 8];
};

/* NULL outside a hunt. */
static inline struct ledger *ledger_map(void)
{
    const char *path = getenv(LEDGER_VARIABLE);
    int file = path ? open(path, O_RDWR) : -1;
    if (file < 0)
        return NULL;
    struct stat status;
    void *ledger = MAP_FAILED;
    if (fstat(file, &status) == 0 && status.st_size == sizeof(struct ledger))
        ledger = mmap(NULL, sizeof(struct ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return ledger == MAP_FAILED ? NULL : ledger;
}

/* Never 0. */
static inline uint64_t ledger_hash(const uint8_t *data, size_t size)
{
    uint64_t hash = size;
    for (uint32_t word; size >= sizeof word; data += sizeof word, size -= sizeof word) {
        memcpy(&word, data, sizeof word);
        hash = (hash ^ word ^ hash >> 32) * 0x9e3779b97f4a7c15;
    }
    return hash | 1;
}

static inline struct mutant_note *ledger_note(struct ledger *ledger, uint64_t hash)
{
    return &ledger->notes[(hash >> 32) % LEDGER_NOTES];
}
