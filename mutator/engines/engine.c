#include "mutator/engines/engine.h"

#include "mutator/engines/ledger.h"

#include <stdio.h>
#include <stdlib.h>

/* Most reports are about inputs that no step suits, which is nothing to tell the user. */
static void keep_report(void *user, const char *message)
{
    struct engine *engine = user;
    snprintf(engine->last_report, sizeof engine->last_report, "%s", message);
}

void engine_start(struct engine *engine)
{
    struct spvmut_options options = spvmut_options_from_environment();
    options.report = keep_report;
    options.user = engine;
    engine->mutator = spvmut_create(&options);
    if (!engine->mutator) {
        fprintf(stderr, "spirv-mutate: wrong SPVMUT_ variable: %s\n", engine->last_report);
        _Exit(2); /* libFuzzer would take exit() for a crash of the target */
    }
    engine->ledger = ledger_map();
}

bool engine_succeeded(const struct engine *engine, enum spvmut_status status)
{
    if (status == SPVMUT_BROKEN_STEP) {
        fprintf(stderr, "spirv-mutate: %s\n", engine->last_report);
        abort();
    }
    return status == SPVMUT_OK;
}

static void note_steps(const struct engine *engine, struct spvmut_bytes mutant)
{
    static const char *names[LEDGER_STEPS];
    static size_t count;
    for (struct spvmut_step_info info; count < LEDGER_STEPS && spvmut_describe_step(count, &info);)
        names[count++] = info.name;
    uint64_t hash = ledger_hash(mutant.data, mutant.size);
    struct mutant_note *note = ledger_note(engine->ledger, hash);
    note->hash = 0;
    memset(note->steps, 0, sizeof note->steps);
    const char *name;
    for (size_t i = 0; (name = spvmut_applied_step(engine->mutator, i)); i++)
        for (size_t step = 0; step < count; step++)
            if (*name == *names[step] && !strcmp(name, names[step]))
                note->steps[step / 64] |= (uint64_t)1 << step % 64;
    note->hash = hash;
}

bool engine_mutate(struct engine *engine, struct spvmut_bytes input, struct spvmut_bytes donor,
                   size_t max_size, uint64_t seed, struct spvmut_bytes *mutant)
{
    spvmut_set_donor(engine->mutator, donor.data, donor.size);
    bool has_mutant = engine_succeeded(
        engine, spvmut_fuzz(engine->mutator, input.data, input.size, max_size, seed, mutant));
    if (has_mutant && engine->ledger)
        note_steps(engine, *mutant);
    return has_mutant;
}
