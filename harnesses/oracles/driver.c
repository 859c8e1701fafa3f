#include "harnesses/oracles/driver.h"

#include <stdlib.h>

struct verdict judge_driver(const struct trial *trial, struct driver_results results)
{
    if (trial->outcome.is_modelled)
        return inconclusive("its result depends on what the interpreter cannot know of a device");
    struct buffer *buffers = results_buffers(results, &trial->launch);
    if (!buffers)
        return inconclusive("the results are not of this module");
    struct difference difference = compare_with_buffers(&trial->outcome, buffers);
    free(buffers);
    return verdict_on(trial, difference);
}

struct verdict judge_results(const struct trial *trial, struct driver_results expected,
                             struct driver_results actual)
{
    if (trial->outcome.ending.status == STATUS_DEFINED) {
        struct verdict verdict = judge_driver(trial, actual);
        return verdict.kind ? verdict : judge_driver(trial, expected);
    }
    struct difference difference = {0};
    for (uint32_t i = 0; i < trial->launch.buffers.count && !difference.kind; i++) {
        struct buffer a = results_find(expected, &trial->launch.buffers.at[i]);
        struct buffer b = results_find(actual, &trial->launch.buffers.at[i]);
        if (a.size == b.size)
            difference = compare_buffers(&a, &b);
    }
    return verdict_on(trial, difference);
}

bool write_difference_images(const char *folder, const struct trial *trial,
                             struct driver_results expected, struct driver_results actual)
{
    return false;
}
