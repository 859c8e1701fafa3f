#include "mutator/engines/engine.h"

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
}

bool engine_succeeded(const struct engine *engine, enum spvmut_status status)
{
    if (status == SPVMUT_BROKEN_STEP) {
        fprintf(stderr, "spirv-mutate: %s\n", engine->last_report);
        abort();
    }
    return status == SPVMUT_OK;
}
