#include "harnesses/oracles/driver.h"

#include "harnesses/interpreter/locations.h"

/* Whether the run has left anything in a buffer. */
static bool is_stored_in(const struct trial *trial, uint32_t index)
{
    for (uint32_t offset = 0; offset < trial->launch.buffers.at[index].size; offset += 2)
        if (outcome_stored_bytes(&trial->outcome, index, offset))
            return true;
    return false;
}

/* Another module may have more outputs, so only those that this one has stored count. */
static struct difference compare_stored(const struct trial *trial, uint32_t index,
                                        struct buffer left)
{
    const struct buffer *launched = &trial->launch.buffers.at[index];
    uint8_t bytes[LOCATION_BLOCK_BYTES];
    if (launched->kind == BUFFER_OUTPUTS && !trial->outcome.discarded) {
        for (uint32_t i = 0; i < sizeof bytes; i++)
            bytes[i] =
                (outcome_stored_bytes(&trial->outcome, index, i) ? &left : launched)->bytes[i];
        left.bytes = bytes;
    }
    return compare_with_buffer(&trial->outcome, index, &left);
}

static struct verdict judge_against_outcome(const struct trial *trial,
                                            struct driver_results results, bool is_same_module)
{
    const struct launch *launch = &trial->launch;
    if (trial->outcome.ending.status != STATUS_DEFINED)
        return trial_inconclusive(trial);
    if (!trial->program.on_device || !results_subgroup_size(results))
        return inconclusive("there are no results of a device to compare");
    if (results_subgroup_size(results) != launch->subgroup_size &&
        trial->program.tells_subgroups_apart)
        return inconclusive("it depends on the size of subgroups, which differs");
    struct difference difference = {0};
    bool hides_outputs = false;
    bool shows_stores = false;
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        struct buffer left = results_find(results, &launch->buffers.at[i]);
        hides_outputs |= !left.bytes && left.kind == BUFFER_OUTPUTS;
        /* A shader can tell the size of a buffer. */
        if (left.bytes &&
            (left.size != launch->buffers.at[i].size || left.kind != launch->buffers.at[i].kind))
            return inconclusive("the results have other buffers than this module");
    }
    for (uint32_t i = 0; i < launch->buffers.count && !difference.kind; i++) {
        struct buffer left = results_find(results, &launch->buffers.at[i]);
        if (!left.bytes)
            continue;
        shows_stores |= hides_outputs && is_stored_in(trial, i);
        difference = is_same_module ? compare_with_buffer(&trial->outcome, i, &left)
                                    : compare_stored(trial, i, left);
    }
    if (!difference.kind && hides_outputs && !shows_stores)
        return inconclusive("the device has no geometry stage that could show a vertex's outputs");
    return verdict_on(trial, difference);
}

struct verdict judge_driver(const struct trial *trial, struct driver_results results)
{
    return judge_against_outcome(trial, results, true);
}

static struct verdict judge_words(const struct trial *trial, struct driver_results expected,
                                  struct driver_results actual)
{
    if (trial->outcome.ending.status < STATUS_LIMIT)
        return trial_inconclusive(trial);
    if (!results_subgroup_size(expected) || !results_subgroup_size(actual) ||
        (results_subgroup_size(expected) != results_subgroup_size(actual) &&
         (trial->program.tells_subgroups_apart || trial->program.ending.status != STATUS_DEFINED)))
        return inconclusive("the results are missing, or of subgroups of different sizes");
    struct difference difference = {0};
    for (uint32_t i = 0; i < trial->launch.buffers.count && !difference.kind; i++) {
        struct buffer a = results_find(expected, &trial->launch.buffers.at[i]);
        struct buffer b = results_find(actual, &trial->launch.buffers.at[i]);
        /* The promise is of buffers. Outputs may be unwritten, and texels rounded. */
        if (a.kind == BUFFER_STORAGE && b.kind == a.kind && a.size == b.size)
            difference = compare_buffers(&a, &b);
    }
    return verdict_on(trial, difference);
}

/* Two results that the specification permits may differ, so one must be outside what it permits;
 * and if both are wrong alike, they do not differ. */
struct verdict judge_results(const struct trial *trial, struct driver_results expected,
                             struct driver_results actual)
{
    if (trial->outcome.ending.status != STATUS_DEFINED)
        return judge_words(trial, expected, actual);
    struct verdict first = judge_against_outcome(trial, expected, false);
    struct verdict second = judge_against_outcome(trial, actual, false);
    if (!first.is_conclusive || !second.is_conclusive)
        return first.is_conclusive ? second : first;
    if (!strcmp(first.detail.text, second.detail.text))
        return verdict_on(trial, (struct difference){0});
    return second.kind ? second : first;
}
