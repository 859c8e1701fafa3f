#include "harnesses/feedback.h"

#include "harnesses/support/files.h"
#include "mutator/ir/module.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    OPCODE_SLOTS = 512,
    BOUND_WORD = 3,
    RESULT = 2, /* the word of an instruction that has a type */
};

static bool is_on(void)
{
    const char *setting = getenv("SPVMUT_SHAPE_FEEDBACK");
    return !setting || strcmp(setting, "0") != 0;
}

static uint64_t hash_text(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}

static uint32_t feature_of(uint64_t salt, uint64_t shape)
{
    return (uint32_t)(XXH3_64bits_withSeed(&shape, sizeof shape, salt) % FEEDBACK_FEATURES);
}

/* Gives the opcode at *at and moves past its instruction. Words may be anything. */
static bool next_opcode(struct words module, size_t *at, uint32_t *op)
{
    if (*at >= module.count || module.at[*at] >> SpvWordCountShift == 0)
        return false;
    *op = module.at[*at] & SpvOpCodeMask;
    *at += module.at[*at] >> SpvWordCountShift;
    return true;
}

/* Each feature counts once in a module, since an engine that saw counts would favour large ones. */
struct features {
    uint64_t salt;
    uint64_t seen[FEEDBACK_FEATURES / 64];
};

static void hit_once(struct features *features, uint64_t shape)
{
    uint32_t feature = feature_of(features->salt, shape);
    if (!(features->seen[feature / 64] >> feature % 64 & 1))
        feedback_hit(feature);
    features->seen[feature / 64] |= (uint64_t)1 << feature % 64;
}

void feedback_note_module(const char *what, struct words module)
{
    if (!is_on())
        return;
    struct features features = {hash_text(what)};
    uint32_t op;
    uint32_t previous = SpvOpNop;
    for (size_t at = HEADER_WORDS; next_opcode(module, &at, &op); previous = op)
        if (op_shape(op)->section == SECTION_ANY)
            hit_once(&features, previous << 16 | op);
}

void feedback_note_input(struct words module, bool is_taken)
{
    /* libFuzzer gives up on a corpus that reaches nothing, such as an empty one. */
    feedback_hit(0);
    if (is_taken)
        feedback_note_module("input", module);
}

static void note_counts(struct features *features, struct words before, struct words after)
{
    int32_t change[OPCODE_SLOTS] = {0};
    uint32_t op;
    for (size_t at = HEADER_WORDS; next_opcode(before, &at, &op);)
        change[op % OPCODE_SLOTS]--;
    for (size_t at = HEADER_WORDS; next_opcode(after, &at, &op);)
        change[op % OPCODE_SLOTS]++;
    for (op = 0; op < OPCODE_SLOTS; op++)
        if (change[op])
            hit_once(features, op * 2 + (change[op] > 0));
}

/* The instructions that have a type, by their result. Words may be anything. */
static const uint32_t **index_values(struct words module, uint32_t bound)
{
    const uint32_t **values = must(calloc(bound, sizeof *values));
    uint32_t op;
    for (size_t at = HEADER_WORDS, start = at; next_opcode(module, &at, &op); start = at)
        if (op_has(op, OP_HAS_TYPE) && at - start > RESULT && at <= module.count &&
            module.at[start + RESULT] < bound)
            values[module.at[start + RESULT]] = &module.at[start];
    return values;
}

static uint64_t operation_in(const uint32_t *inst)
{
    uint32_t op = *inst & SpvOpCodeMask;
    return op == SpvOpExtInst && *inst >> SpvWordCountShift > RESULT + 2
               ? 0x8000 | (inst[RESULT + 2] & 0xff)
               : op;
}

/* What makes its first operand that is no constant, and where that stands. */
static uint64_t source_of(const uint32_t *inst, const uint32_t **values, uint32_t bound)
{
    uint32_t first = RESULT + 1 + 2 * ((*inst & SpvOpCodeMask) == SpvOpExtInst);
    for (uint32_t i = first; i < first + 2 && i < *inst >> SpvWordCountShift; i++) {
        const uint32_t *source = inst[i] < bound ? values[inst[i]] : NULL;
        if (source && op_shape(*source & SpvOpCodeMask)->section == SECTION_ANY)
            return operation_in(source) << 1 | (i - first);
    }
    return 0;
}

/* A result keeps its id when a rule rewrites it, so what it was, what fed it and what it became
 * nearly name the rule. */
static void note_rewrites(struct features *features, struct words before, struct words after)
{
    uint32_t bound = before.at[BOUND_WORD];
    if (bound > 4 * before.count)
        return;
    const uint32_t **old = index_values(before, bound);
    const uint32_t **new = index_values(after, bound);
    for (uint32_t id = 1; id < bound; id++) {
        if (!old[id] || !new[id] || old[id][RESULT - 1] != new[id][RESULT - 1])
            continue;
        uint64_t was = operation_in(old[id]);
        uint64_t source = source_of(old[id], old, bound);
        if (was != operation_in(new[id]) ||
            (source && source >> 1 == was && source != source_of(new[id], new, bound)))
            hit_once(features, was << 48 | operation_in(new[id]) << 32 | source);
    }
    free(old);
    free(new);
}

void feedback_note_change(const char *passes, struct words before, struct words after)
{
    if (!is_on())
        return;
    const char *comma = strrchr(passes, ',');
    struct features features = {hash_text(comma ? comma + 1 : passes)};
    note_counts(&features, before, after);
    /* Passes share their rules. Two of them give every id another meaning. */
    features.salt = 0;
    if (!strstr(passes, "-ids"))
        note_rewrites(&features, before, after);
}

void feedback_note_text(const char *text)
{
    if (is_on())
        feedback_hit(feature_of(hash_text(text), 0));
}
