#include "harnesses/oracles/driver.h"

struct verdict judge_driver(struct driver *driver, const struct trial *trial, const char *env)
{
    const char *lack = driver_lacks(driver, trial->module, env, &trial->program, &trial->launch);
    if (lack)
        return inconclusive("it cannot run on %s, because of %s", driver_name(driver), lack);
    if (trial->outcome.is_modelled)
        return inconclusive("its result depends on what the interpreter cannot know of a device");
    const struct buffer *results =
        driver_run(driver, trial->module, &trial->program, &trial->launch);
    if (!results)
        return inconclusive("%s refused it", driver_name(driver));
    return verdict_on(trial, compare_with_buffers(&trial->outcome, results));
}
