/* In a hunt, this keeps the accounts of each run. Anywhere else it only passes the input on. */
#include "harnesses/entry.h"

#include "harnesses/feedback.h"
#include "harnesses/recovery.h"
#include "harnesses/suppression.h"
#include "harnesses/tally.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>

/* An input that goes wrong stays out of the corpus, where its mutants would do so again. */
static void forget_features(void)
{
    for (uint32_t i = 0; i < FEEDBACK_MAPS; i++) {
        struct feedback_map map = feedback_map(i);
        if (map.size)
            memset(map.counters, 0, map.size);
    }
    feedback_hit(0);
}

static bool is_first_hit(struct ledger *ledger, size_t feature)
{
    _Atomic uint8_t *byte = &ledger->seen[feature % LEDGER_FEATURES / 8];
    uint8_t bit = (uint8_t)(1 << feature % 8);
    return !(*byte & bit) && !(atomic_fetch_or(byte, bit) & bit);
}

/* A sanitizer puts its own guards between the counters. */
__attribute__((no_sanitize("address"))) static uint64_t count_new_features(struct ledger *ledger)
{
    uint64_t count = 0;
    size_t first = 0;
    for (uint32_t i = 0; i < FEEDBACK_MAPS; i++) {
        struct feedback_map map = feedback_map(i);
        for (size_t at = 0; at + sizeof(uint64_t) <= map.size; at += sizeof(uint64_t)) {
            uint64_t eight;
            memcpy(&eight, map.counters + at, sizeof eight);
            for (size_t j = at; eight && j < at + sizeof eight; j++)
                count += map.counters[j] && is_first_hit(ledger, first + j);
        }
        first += map.size;
    }
    return count;
}

/* The note goes with the mutant's first run, so an engine's reruns count for no step. */
static void credit_steps(struct ledger *ledger, uint64_t hash, bool is_new, bool went_wrong)
{
    struct mutant_note *note = ledger_note(ledger, hash);
    if (!atomic_compare_exchange_strong(&note->hash, &hash, 0))
        return;
    for (uint32_t i = 0; i < LEDGER_STEPS; i++) {
        if (note->steps[i / 64] >> i % 64 & 1) {
            ledger->steps[i].applied++;
            ledger->steps[i].kept += is_new;
            ledger->steps[i].findings += went_wrong;
        }
    }
}

/* An engine's workers would outlive a hunt that was killed. AFL++'s sleep between runs, and can
 * only follow their fork server. */
static void end_with_hunt(const struct ledger *ledger)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (kill(ledger->hunt, 0) != 0 && errno == ESRCH)
        _Exit(0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    suppression_prepare(); /* so that a wrong file shows at once */
    struct ledger *ledger = tally_ledger();
    if (!ledger)
        return harness_run(data, size);
    end_with_hunt(ledger);
    recovery_run(harness_run, data, size);
    bool went_wrong = tally_take_fault();
    if (went_wrong)
        forget_features();
    uint64_t new_features = count_new_features(ledger);
    ledger->runs++;
    ledger->coverage += new_features;
    credit_steps(ledger, ledger_hash(data, size), new_features > 0, went_wrong);
    return 0;
}
