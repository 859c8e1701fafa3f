#include "cli/report/amber_expectations.h"

#include "cli/report/template.h"
#include "harnesses/support/files.h"
#include "mutator/ir/constants.h"

#include <math.h>
#include <stdio.h>

/* Of bits as an unsigned integer. */
struct span {
    uint64_t low, high;
};

/* Floats of one sign are in the order of their bits, so a tolerance is a span of them. */
static struct span span_of(const struct scalar *scalar, uint32_t width)
{
    struct span any = {0, low_bits(width)};
    if (scalar->certainty != VALUE_BOUNDED)
        return scalar->certainty == VALUE_EXACT ? (struct span){scalar->bits, scalar->bits} : any;
    const struct float_format *format = float_format(width);
    struct interval bounds = scalar_bounds(scalar, width);
    double low = float_round(format, (struct unrounded){bounds.low, 0}, ROUND_UP);
    double high = float_round(format, (struct unrounded){bounds.high, 0}, ROUND_DOWN);
    if (!(low <= high))
        return any;
    if (low > 0)
        return (struct span){float_encode(format, low), float_encode(format, high)};
    return (struct span){high < 0 ? float_encode(format, high) : 0,
                         float_encode(format, -fabs(low))};
}

struct word_rule {
    struct span span;
    bool forbids_seen;
    struct problem note;
};

static struct word_rule rule_for(const struct trial *trial, uint32_t buffer, uint32_t word,
                                 const uint8_t *seen)
{
    const struct outcome *outcome = &trial->outcome;
    struct word_rule rule = {0};
    for (uint32_t offset = word * 4, bytes; offset < word * 4 + 4; offset += bytes) {
        bytes = outcome_stored_bytes(outcome, buffer, offset);
        bytes = bytes ? bytes : 1;
        uint32_t start = offset & -bytes;
        /* What is left of a scalar that a narrower one overwrote. */
        if (start != offset && bytes <= 4)
            bytes = 1, start = offset;
        struct scalar scalar = outcome_read(outcome, buffer, start, bytes);
        struct span span = span_of(&scalar, bytes * 8);
        if (scalar.certainty == VALUE_BOUNDED)
            rule.note = describe_scalar(&trial->program, &scalar, bytes * 8);
        if (bytes <= 4) {
            rule.span.low += span.low << offset % 4 * 8;
            rule.span.high += span.high << offset % 4 * 8;
            rule.forbids_seen |= seen && !outcome_permits(outcome, buffer, offset, bytes, seen);
        } else if (start != word * 4) {
            rule.span = (struct span){span.low >> 32, span.high >> 32};
        } else {
            bool is_narrow = span.low >> 32 == span.high >> 32;
            rule.span.low = is_narrow ? (uint32_t)span.low : 0;
            rule.span.high = is_narrow ? (uint32_t)span.high : UINT32_MAX;
        }
    }
    return rule;
}

json_t *amber_words(const uint32_t *words, size_t count)
{
    char text[AMBER_LINE_WORDS * sizeof " 0x00000000"] = " ";
    for (size_t i = 0, length = 0; i < count; i++)
        length += (size_t)sprintf(text + length, " 0x%08x", words[i]);
    return json_string(text + 1);
}

static void expect(json_t *lines, uint32_t word, const char *comparator, const uint32_t *values,
                   uint32_t count, const char *note)
{
    if (count)
        json_array_append_new(lines, json_pack("{sI ss so ss}", "offset", (json_int_t)word * 4,
                                               "comparator", comparator, "values",
                                               amber_words(values, count), "note", note));
}

static void expect_bounds(json_t *lines, uint32_t word, const struct word_rule *rule,
                          const uint8_t *seen)
{
    uint32_t low = (uint32_t)rule->span.low;
    uint32_t high = (uint32_t)rule->span.high;
    expect(lines, word, "GE", &low, low > 0, rule->note.text);
    expect(lines, word, "LE", &high, high < UINT32_MAX, rule->note.text);
    /* Around zero, the span takes in every positive float. */
    uint32_t wrong;
    if (rule->forbids_seen)
        expect(lines, word, "NE", memcpy(&wrong, seen + (size_t)word * 4, sizeof wrong), 1,
               rule->note.text);
}

json_t *amber_expectations(const struct trial *trial, uint32_t buffer, const uint8_t *seen)
{
    json_t *lines = json_array();
    uint32_t exact_words[AMBER_LINE_WORDS];
    uint32_t count = 0;
    uint32_t words = trial->launch.buffers.at[buffer].size / 4;
    for (uint32_t word = 0; word < words; word++) {
        struct word_rule rule = rule_for(trial, buffer, word, seen);
        bool is_exact = rule.span.low == rule.span.high;
        if (!is_exact || count == AMBER_LINE_WORDS) {
            expect(lines, word - count, "EQ", exact_words, count, "");
            count = 0;
        }
        if (is_exact)
            exact_words[count++] = (uint32_t)rule.span.low;
        else if (outcome_word(&trial->outcome, buffer, word).certainty == VALUE_BOUNDED)
            expect_bounds(lines, word, &rule, seen);
    }
    expect(lines, words - count, "EQ", exact_words, count, "");
    return lines;
}
