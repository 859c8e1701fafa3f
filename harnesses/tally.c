#include "harnesses/tally.h"

enum {
    SAMPLES_PER_DOUBLING = 8
};

static bool has_fault;

struct ledger *tally_ledger(void)
{
    static struct ledger *ledger;
    static bool is_mapped;
    if (!is_mapped)
        ledger = ledger_map();
    is_mapped = true;
    return ledger;
}

/* NULL if the table is full. Each case is then a first one, so that none is lost. */
static struct sightings *sightings_of(uint64_t key)
{
    struct ledger *ledger = tally_ledger();
    key |= 1;
    for (uint32_t i = 0; ledger && i < LEDGER_SIGNATURES; i++) {
        struct sightings *slot = &ledger->sightings[((key >> 32) + i) % LEDGER_SIGNATURES];
        uint64_t owner = 0;
        if (atomic_compare_exchange_strong(&slot->key, &owner, key) || owner == key)
            return slot;
    }
    return NULL;
}

static uint64_t weight_of(uint64_t number)
{
    uint64_t stride = 1;
    while (number > 2 * stride * SAMPLES_PER_DOUBLING)
        stride *= 2;
    return number % stride ? 0 : stride;
}

uint64_t tally_sighting(uint64_t key)
{
    struct sightings *sightings = sightings_of(key);
    has_fault = true;
    return sightings ? weight_of(++sightings->count) : 1;
}

bool tally_pass_over(uint64_t key)
{
    struct sightings *sightings = sightings_of(key);
    uint64_t count = sightings ? sightings->count : 0;
    has_fault = true;
    return !weight_of(count + 1) &&
           atomic_compare_exchange_strong(&sightings->count, &count, count + 1);
}

void tally_note_fault(void)
{
    has_fault = true;
}

bool tally_take_fault(void)
{
    bool had_fault = has_fault;
    has_fault = false;
    return had_fault;
}
