#include "tests/bench/grades.h"

#include "harnesses/interpreter/types.h"

#include <math.h>
#include <stdio.h>

static void count(struct tally *tally, const struct scalar *scalar, uint32_t width)
{
    enum grade grade = scalar->certainty == VALUE_EXACT     ? GRADE_EXACT
                       : scalar->certainty == VALUE_UNKNOWN ? GRADE_UNKNOWN
                                                            : GRADE_UNDEFINED;
    if (scalar->certainty == VALUE_BOUNDED) {
        struct interval bounds = scalar_bounds(scalar, width);
        bool is_tight = bounds.high - bounds.low <= 0.01 * fmax(1, fabs(bounds.low));
        grade = is_tight ? GRADE_TIGHT : GRADE_LOOSE;
    }
    tally->counts[grade]++;
    if (grade > GRADE_TIGHT)
        tally->miss = describe_scalar(&tally->trial->program, scalar, width);
}

struct tally count_written(const struct trial *trial)
{
    const struct outcome *outcome = &trial->outcome;
    struct tally tally = {trial};
    for (uint32_t i = 0; i < outcome->region_count; i++) {
        for (uint32_t offset = 0; offset < trial->launch.buffers.at[i].size; offset++) {
            uint32_t bytes = outcome_stored_bytes(outcome, i, offset);
            if (bytes && offset % bytes == 0) {
                struct scalar scalar = outcome_read(outcome, i, offset, bytes);
                count(&tally, &scalar, bytes * 8);
            }
        }
    }
    for (uint32_t i = 0; i < outcome->outputs.count; i++) {
        const struct output *output = &outcome->outputs.at[i];
        for (uint32_t scalar = 0; scalar < output->count; scalar++)
            if (output_is_written(output, scalar))
                count(&tally, &output->scalars[scalar], type_at(output->type, scalar)->width);
    }
    return tally;
}

void print_grades(const size_t counts[GRADES])
{
    size_t known = counts[GRADE_EXACT] + counts[GRADE_TIGHT];
    size_t all = known + counts[GRADE_LOOSE] + counts[GRADE_UNKNOWN] + counts[GRADE_UNDEFINED];
    printf("They write %zu exact scalars and %zu tight (%.1f%%), %zu loose, %zu unknown and %zu "
           "undefined.\n",
           counts[GRADE_EXACT], counts[GRADE_TIGHT], 100.0 * (double)known / (double)all,
           counts[GRADE_LOOSE], counts[GRADE_UNKNOWN], counts[GRADE_UNDEFINED]);
}
