#include "harnesses/interpreter/results.h"

#include "harnesses/interpreter/locations.h"
#include "harnesses/interpreter/memory.h"

#include <inttypes.h>
#include <math.h>

struct scalar outcome_read(const struct outcome *outcome, uint32_t buffer, uint32_t offset,
                           uint32_t bytes)
{
    return region_peek(&outcome->regions[buffer], offset, bytes);
}

uint32_t outcome_stored_bytes(const struct outcome *outcome, uint32_t buffer, uint32_t offset)
{
    return region_stored_bytes(&outcome->regions[buffer], offset);
}

struct scalar outcome_word(const struct outcome *outcome, uint32_t buffer, uint32_t word)
{
    struct scalar value = exact(outcome_read(outcome, buffer, word * 4, 4).bits);
    for (uint32_t offset = word * 4; offset < word * 4 + 4; offset++) {
        uint32_t bytes = outcome_stored_bytes(outcome, buffer, offset);
        uint8_t certainty =
            bytes ? outcome_read(outcome, buffer, offset & -bytes, bytes).certainty : VALUE_EXACT;
        value.certainty = certainty > value.certainty ? certainty : value.certainty;
    }
    return value;
}

struct problem buffer_name(const struct buffer *buffer)
{
    struct problem name;
    if (buffer->kind == BUFFER_PUSH_CONSTANTS)
        problem_set(&name, "push-constants");
    else if (buffer->kind == BUFFER_ADDRESSED)
        problem_set(&name, "address-%u", buffer->binding);
    else if (buffer->kind == BUFFER_OUTPUTS)
        problem_set(&name, "outputs");
    else if (buffer->element)
        problem_set(&name, "%u:%u[%u]", buffer->set, buffer->binding, buffer->element);
    else
        problem_set(&name, "%u:%u", buffer->set, buffer->binding);
    return name;
}

struct problem place_name(const struct buffer *buffer, uint32_t offset, uint32_t bytes)
{
    struct problem place;
    uint32_t component = offset % LOCATION_BYTES / (bytes == 2 ? 2 : 4);
    if (buffer->kind == BUFFER_OUTPUTS && offset / LOCATION_BYTES == POSITION_LOCATION)
        problem_set(&place, "output Position, component %u", component);
    else if (buffer->kind == BUFFER_OUTPUTS)
        problem_set(&place, "output at location %u, component %u", offset / LOCATION_BYTES,
                    component);
    else
        problem_set(&place, bytes < 4 ? "buffer %.30s, word %u, byte %u" : "buffer %.30s, word %u",
                    buffer_name(buffer).text, offset / 4, offset % 4);
    return place;
}

struct problem describe_scalar(const struct program *program, const struct scalar *scalar,
                               uint32_t width)
{
    struct problem text;
    if (scalar->certainty == VALUE_EXACT) {
        problem_set(&text, "0x%0*" PRIx64 " (%" PRIu64 ")", (int)width / 4, scalar->bits,
                    scalar->bits);
    } else if (scalar->certainty == VALUE_BOUNDED) {
        struct interval bounds = scalar_bounds(scalar, width);
        int digits = width == 64 ? 17 : 9;
        if (bounds.low == bounds.high)
            problem_set(&text, "a float zero of either sign");
        else
            problem_set(&text, "a %u-bit float from %.*g to %.*g",
                        scalar->widened ? scalar->working_width : width, digits, bounds.low, digits,
                        bounds.high);
    } else if (!scalar->cause) {
        problem_set(&text, "missing");
    } else {
        problem_set(&text, "%s, because of %.60s",
                    scalar->certainty == VALUE_UNKNOWN ? "unknown" : "undefined",
                    describe_instruction(program, scalar->cause).text);
    }
    return text;
}

/* `actual` was rounded as written, which is one way that its module may run. So if it was widened
 * from a narrower format, only that format's values count. */
static bool may_be_equal(const struct scalar *expected, const struct scalar *actual, uint32_t width)
{
    if (expected->certainty == VALUE_EXACT && actual->certainty == VALUE_EXACT)
        return expected->bits == actual->bits;
    struct interval a = scalar_bounds(expected, width);
    struct interval b = scalar_bounds(actual, width);
    if (isnan(a.low) || isnan(b.low))
        return false;
    const struct float_format *format =
        float_format(actual->widened ? actual->working_width : width);
    double low = float_round(format, (struct unrounded){fmax(a.low, b.low), 0}, ROUND_UP);
    double high = fmin(a.high, b.high);
    return low <= high && (b.low != b.high || expected->certainty == VALUE_EXACT ||
                           is_on_grain(b.low, expected->range.grain));
}

static enum difference_kind compare_scalars(const struct scalar *expected,
                                            const struct scalar *actual, uint32_t width)
{
    if (expected->certainty > VALUE_BOUNDED || actual->certainty == VALUE_UNKNOWN)
        return DIFFERENCE_NONE;
    if (actual->certainty == VALUE_UNDEFINED)
        return DIFFERENCE_UNDEFINED_VALUE;
    return may_be_equal(expected, actual, width) ? DIFFERENCE_NONE : DIFFERENCE_VALUE;
}

static struct difference differing(const struct program *program, const char *place,
                                   const struct scalar *expected, const struct scalar *actual,
                                   uint32_t width)
{
    struct difference difference = {compare_scalars(expected, actual, width)};
    problem_set(&difference.how, "%.60s: expected %.80s, actual %.80s", place,
                describe_scalar(program, expected, width).text,
                describe_scalar(program, actual, width).text);
    return difference;
}

/* Scalar by scalar as the expected run stored them, and elsewhere in the narrowest units. */
static struct difference compare_regions(const struct program *program,
                                         const struct region *expected, const struct region *actual)
{
    bool start_alike = expected->buffer->bytes == actual->buffer->bytes;
    if (start_alike && !expected->is_written && !actual->is_written)
        return (struct difference){0};
    uint32_t shift = expected->granule_shift < actual->granule_shift ? expected->granule_shift
                                                                     : actual->granule_shift;
    for (uint32_t offset = 0, bytes; offset < expected->size; offset += bytes) {
        uint32_t stored = region_stored_bytes(expected, offset);
        stored = stored ? stored : region_stored_bytes(actual, offset);
        bytes = stored && offset % stored == 0 ? stored : 1U << shift;
        if (!stored && start_alike)
            continue;
        struct scalar a = region_peek(expected, offset, bytes);
        struct scalar b = region_peek(actual, offset, bytes);
        if (!compare_scalars(&a, &b, bytes * 8))
            continue;
        struct difference difference =
            differing(program, place_name(expected->buffer, offset, bytes).text, &a, &b, bytes * 8);
        difference.writer = region_writer(expected, offset);
        return difference;
    }
    return (struct difference){0};
}

static struct difference compare_output(const struct output *expected, const struct outcome *actual)
{
    const struct output *other = NULL;
    for (uint32_t i = 0; i < actual->outputs.count && !other; i++)
        if (!strcmp(actual->outputs.at[i].name, expected->name))
            other = &actual->outputs.at[i];
    /* By design, spirv-opt takes out of the interface what no code uses, initialized or not. */
    if (!other && expected->is_as_initialized)
        return (struct difference){0};
    for (uint32_t i = 0; i < expected->count; i++) {
        struct scalar value =
            other && i < other->count ? other->scalars[i] : doubtful(VALUE_UNDEFINED, 0, 0);
        uint32_t width = type_at(expected->type, i)->width;
        if (!compare_scalars(&expected->scalars[i], &value, width))
            continue;
        struct problem place;
        problem_set(&place, "output at %s, component %u", expected->name, i);
        return differing(actual->program, place.text, &expected->scalars[i], &value, width);
    }
    return (struct difference){0};
}

struct difference compare_outcomes(const struct outcome *expected, const struct outcome *actual)
{
    struct difference difference = {0};
    if (actual->ending.status == STATUS_UNDEFINED_BEHAVIOUR) {
        difference.kind = DIFFERENCE_UNDEFINED_BEHAVIOUR;
        problem_set(&difference.how, "expected a defined run, but at %.200s",
                    describe_ending(actual->program, actual->ending).text);
    }
    if (actual->ending.status != STATUS_DEFINED)
        return difference;
    if (expected->discarded != actual->discarded) {
        difference.kind = DIFFERENCE_DISCARD;
        problem_set(&difference.how, "expected the fragment to be %s",
                    expected->discarded ? "discarded, but it is kept"
                                        : "kept, but it is discarded");
    }
    for (uint32_t i = 0; i < expected->region_count && !difference.kind; i++)
        difference = compare_regions(actual->program, &expected->regions[i], &actual->regions[i]);
    for (uint32_t i = 0; i < expected->outputs.count && !difference.kind; i++)
        difference = compare_output(&expected->outputs.at[i], actual);
    return difference;
}

static struct region region_over(const struct buffer *buffer)
{
    return (struct region){.buffer = buffer, .size = buffer->size, .granule_shift = 2};
}

struct difference compare_with_buffer(const struct outcome *expected, uint32_t index,
                                      const struct buffer *buffer)
{
    const struct region *region = &expected->regions[index];
    struct region actual = region_over(buffer);
    if (!region->is_written &&
        (!region->size || !memcmp(region->buffer->bytes, buffer->bytes, region->size)))
        return (struct difference){0};
    return compare_regions(expected->program, region, &actual);
}

bool outcome_permits(const struct outcome *outcome, uint32_t buffer, uint32_t offset,
                     uint32_t bytes, const uint8_t *contents)
{
    struct scalar expected = outcome_read(outcome, buffer, offset, bytes);
    struct scalar actual = exact(0);
    memcpy(&actual.bits, contents + offset, bytes);
    return !compare_scalars(&expected, &actual, bytes * 8);
}

struct difference compare_with_buffers(const struct outcome *expected, const struct buffer *buffers)
{
    struct difference difference = {0};
    for (uint32_t i = 0; i < expected->region_count && !difference.kind; i++)
        difference = compare_with_buffer(expected, i, &buffers[i]);
    return difference;
}

struct difference compare_buffers(const struct buffer *expected, const struct buffer *actual)
{
    const struct region regions[] = {region_over(expected), region_over(actual)};
    return compare_regions(&(struct program){0}, &regions[0], &regions[1]);
}
