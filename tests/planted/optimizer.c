/* Stands between fuzz-opt and the optimizer, through the linker's --wrap. It runs no real pass,
 * so that the faults which a test sees are only those that PLANT names, in the pass --ccp. */
#include "harnesses/support/files.h"
#include "harnesses/targets/spirv_tools.h"

#include <signal.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
bool __wrap_optimize(struct words module, const char *env, const char *flags, struct words *output);

__attribute__((noinline)) static void planted_crash(void)
{
    raise(SIGSEGV);
    abort();
}

bool __wrap_optimize(struct words module, const char *env, const char *flags, struct words *output)
/* NOLINTEND(bugprone-reserved-identifier) */
{
    const char *plant = getenv("PLANT");
    plant = plant && strstr(flags, "--ccp") ? plant : "";
    if (!strcmp(plant, "crash"))
        planted_crash();
    while (!strcmp(plant, "hang"))
        pause();
    for (volatile bool spins = !strcmp(plant, "spin"); spins;)
        continue;
    size_t size = module.count * sizeof *module.at;
    *output = (struct words){memcpy(must(malloc(size)), module.at, size), module.count};
    for (size_t at = 5; !strcmp(plant, "wrong") && at < output->count;
         at += output->at[at] >> SpvWordCountShift)
        if ((output->at[at] & SpvOpCodeMask) == SpvOpIAdd)
            output->at[at] += SpvOpISub - SpvOpIAdd;
    if (!strcmp(plant, "invalid"))
        output->count--; /* the last OpFunctionEnd */
    return true;
}
