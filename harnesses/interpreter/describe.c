/* Endings and instructions in words. */
#include "harnesses/interpreter/interpreter.h"

const char *status_name(enum status status)
{
    static const char *const names[] = {"ok",    "undefined-behaviour", "uncertain", "race",
                                        "limit", "unsupported"};
    return names[status];
}

static uint32_t instruction_op(const struct program *program, uint32_t cause)
{
    return cause && cause < program->word_count ? program->words[cause] & SpvOpCodeMask : SpvOpNop;
}

struct problem describe_instruction(const struct program *program, uint32_t cause)
{
    struct problem text;
    uint32_t op = instruction_op(program, cause);
    uint32_t id_word = cause + op_lead(op_shape(op)) - 1;
    if (op_has(op, OP_HAS_RESULT) && id_word < program->word_count)
        problem_set(&text, "%%%u = %s", program->words[id_word], op_name(op));
    else
        problem_set(&text, "%s at byte 0x%x", op_name(op), cause * 4);
    return text;
}

struct problem describe_ending(const struct program *program, struct ending ending)
{
    struct problem text;
    if (ending.origin)
        problem_set(&text, "%.60s: %s, because of %.60s",
                    describe_instruction(program, ending.cause).text, ending.why,
                    describe_instruction(program, ending.origin).text);
    else if (ending.cause)
        problem_set(&text, "%.60s: %s", describe_instruction(program, ending.cause).text,
                    ending.why);
    else
        problem_set(&text, "%s", ending.why);
    return text;
}
