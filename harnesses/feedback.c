#include "harnesses/feedback.h"

#include "mutator/ir/module.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    OPCODE_SLOTS = 512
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

static uint32_t feature_of(uint64_t salt, uint32_t shape)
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

void feedback_note_module(const char *what, struct words module)
{
    if (!is_on())
        return;
    /* Each pair counts once, since an engine that saw the counts would favour large modules. */
    uint64_t seen[FEEDBACK_FEATURES / 64] = {0};
    uint64_t salt = hash_text(what);
    uint32_t op;
    uint32_t previous = SpvOpNop;
    for (size_t at = HEADER_WORDS; next_opcode(module, &at, &op); previous = op) {
        uint32_t pair = feature_of(salt, previous << 16 | op);
        if (op_shape(op)->section == SECTION_ANY && !(seen[pair / 64] >> pair % 64 & 1))
            feedback_hit(pair);
        seen[pair / 64] |= (uint64_t)1 << pair % 64;
    }
}

void feedback_note_input(struct words module, bool is_taken)
{
    /* libFuzzer gives up on a corpus that reaches nothing, such as an empty one. */
    feedback_hit(0);
    if (is_taken)
        feedback_note_module("input", module);
}

void feedback_note_change(const char *pass, struct words before, struct words after)
{
    if (!is_on())
        return;
    int32_t change[OPCODE_SLOTS] = {0};
    uint32_t op;
    for (size_t at = HEADER_WORDS; next_opcode(before, &at, &op);)
        change[op % OPCODE_SLOTS]--;
    for (size_t at = HEADER_WORDS; next_opcode(after, &at, &op);)
        change[op % OPCODE_SLOTS]++;
    uint64_t salt = hash_text(pass);
    for (op = 0; op < OPCODE_SLOTS; op++)
        if (change[op])
            feedback_hit(feature_of(salt, op * 2 + (change[op] > 0)));
}

void feedback_note_text(const char *text)
{
    if (is_on())
        feedback_hit(feature_of(hash_text(text), 0));
}
