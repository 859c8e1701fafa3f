/* EXPECT. */
#include "cli/amber/script.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct comparison {
    const char *name;
    uint32_t orders;
    bool is_percentage;
    double tolerance;
};

static struct comparison take_comparison(struct script *script)
{
    static const struct comparison comparisons[] = {
        {"EQ", ORDER_EQUAL},   {"NE", ORDER_LESS | ORDER_GREATER | ORDER_UNORDERED},
        {"LT", ORDER_LESS},    {"LE", ORDER_LESS | ORDER_EQUAL},
        {"GT", ORDER_GREATER}, {"GE", ORDER_GREATER | ORDER_EQUAL}};
    /* Amber's own allowance for floats. */
    struct comparison comparison = {.tolerance = 1e-6, .is_percentage = true};
    if (take(script, "TOLERANCE")) {
        char *end;
        const char *word = next_word(script);
        comparison.tolerance = strtod(word, &end);
        comparison.is_percentage = *end == '%' || take(script, "%");
        if (end == word || end[*end == '%'])
            script_lacks(script, word);
        /* Amber takes up to four, and for a buffer uses the first. */
        while (!take(script, "EQ"))
            if (!isdigit((unsigned char)*(word = next_word(script))) && *word != '%')
                script_lacks(script, word);
        comparison.name = "EQ within its tolerance of";
        comparison.orders = ORDER_EQUAL;
        return comparison;
    }
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (take(script, comparisons[i].name)) {
            comparison.name = comparisons[i].name;
            comparison.orders = comparisons[i].orders;
            return comparison;
        }
    }
    script_lacks(script, next_word(script));
}

/* A long double holds every 64-bit integer. */
static long double number_of(const struct data_type *type, uint64_t bits)
{
    if (type->is_float)
        return float_decode(float_format(type->bytes * 8), bits);
    return type->is_signed ? (long double)sign_extend(bits, type->bytes * 8) : (long double)bits;
}

static bool holds(const struct comparison *comparison, bool is_float, long double actual,
                  long double expected)
{
    bool is_about_equality =
        comparison->orders == ORDER_EQUAL || comparison->orders & ORDER_UNORDERED;
    bool is_tolerant = is_about_equality && (is_float || strlen(comparison->name) > 2);
    long double allowed =
        comparison->tolerance * (comparison->is_percentage ? fabsl(expected) / 100 : 1);
    uint32_t order = actual < expected   ? ORDER_LESS
                     : actual > expected ? ORDER_GREATER
                                         : ORDER_UNORDERED;
    if (actual == expected ||
        (is_tolerant && ((isnan(actual) && isnan(expected)) ||
                         (isfinite(expected) && fabsl(actual - expected) <= allowed))))
        order = ORDER_EQUAL;
    return comparison->orders & order;
}

static bool is_defined(struct script *script, const struct named_buffer *buffer, uint64_t offset,
                       uint32_t bytes)
{
    bool is_undefined = memchr(buffer->undefined + offset, true, bytes);
    if (is_undefined)
        script_conclude(script, EXIT_INCONCLUSIVE, "%s is undefined at byte %" PRIu64, buffer->name,
                        offset);
    return !is_undefined;
}

static void expect_values(struct script *script, const struct named_buffer *buffer)
{
    const struct data_type *type = &buffer->type;
    uint32_t start = take_number(script);
    struct comparison comparison = take_comparison(script);
    for (uint64_t i = 0; !i || !at_line_end(script); i++) {
        long double expected = type->is_float && type->bytes == 2
                                   ? take_real(script)
                                   : number_of(type, take_value(script, type));
        uint64_t offset = start + value_offset(type, i);
        uint64_t bits = 0;
        if (offset + type->bytes > buffer->size)
            script_refuse(script, "it expects more than %s holds", buffer->name);
        memcpy(&bits, buffer->bytes + offset, type->bytes);
        long double actual = number_of(type, bits);
        int digits = type->is_float && type->bytes < 8 ? 9 : 20;
        if (is_defined(script, buffer, offset, type->bytes) &&
            !holds(&comparison, type->is_float, actual, expected))
            script_conclude(script, EXIT_FINDING,
                            "%s at byte %" PRIu64 ": expected %s %.*Lg, actual %.*Lg", buffer->name,
                            offset, comparison.name, digits, expected, digits, actual);
    }
}

static void expect_buffer(struct script *script, const struct named_buffer *actual)
{
    const struct named_buffer *expected = take_named(script, &script->buffers, "buffer");
    script_spend(script, actual->size / 4);
    if (actual->size != expected->size)
        script_conclude(script, EXIT_FINDING, "%s and %s differ in size", actual->name,
                        expected->name);
    for (uint32_t at = 0; actual->size == expected->size && at < actual->size; at++)
        if (is_defined(script, actual, at, 1) && is_defined(script, expected, at, 1) &&
            actual->bytes[at] != expected->bytes[at])
            script_conclude(script, EXIT_FINDING,
                            "%s at byte %u: expected 0x%02x as in %s, actual 0x%02x", actual->name,
                            at, expected->bytes[at], expected->name, actual->bytes[at]);
}

void read_expectation(struct script *script)
{
    const struct named_buffer *buffer = take_named(script, &script->buffers, "buffer");
    script->expectations++;
    if (take(script, "EQ_BUFFER")) {
        expect_buffer(script, buffer);
    } else {
        take_required(script, "IDX");
        expect_values(script, buffer);
    }
}
