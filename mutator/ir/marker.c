#include "mutator/ir/marker.h"

#include "mutator/ir/inst.h"

static bool is_marker(uint32_t op, const uint32_t *words, uint32_t count, const char *prefix)
{
    return op == SpvOpSourceExtension && count && words[count - 1] >> 24 == 0 &&
           !strncmp((const char *)words, prefix, strlen(prefix));
}

char *marker_in_binary(struct binary binary, const char *prefix)
{
    for (uint32_t at = HEADER_WORDS, length; at < binary.count; at += length) {
        uint32_t op = binary.words[at] & SpvOpCodeMask;
        length = binary.words[at] >> SpvWordCountShift;
        if (length == 0 || length > binary.count - at || op_shape(op)->section > SECTION_SOURCES)
            break;
        if (is_marker(op, binary.words + at + 1, length - 1, prefix))
            return (char *)(binary.words + at + 1);
    }
    return NULL;
}

const char *marker_in_module(const struct module *module, const char *prefix)
{
    for (const struct inst *inst = module->nothing.next;
         inst != &module->nothing && inst->section <= SECTION_SOURCES; inst = inst->next)
        if (is_marker(inst->op, inst->words, inst->word_count, prefix))
            return (const char *)inst->words;
    return NULL;
}

void markers_remove(struct module *module, const char *prefix)
{
    for (struct inst *inst = module->section_last[SECTION_SOURCES];
         inst && inst->section == SECTION_SOURCES; inst = inst->prev)
        if (is_marker(inst->op, inst->words, inst->word_count, prefix))
            inst_remove(module, inst);
}

bool read_number(const char **text, uint64_t most, uint64_t *number)
{
    const char *at = *text;
    for (*number = 0; *at >= '0' && *at <= '9'; at++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *at - '0', number) || *number > most)
            return false;
    if (at == *text)
        return false;
    *text = at;
    return true;
}

bool read_word(const char **text, const char *word)
{
    const char *at = *text;
    for (; *word; word++, at++)
        if (*at != *word)
            return false;
    *text = at;
    return true;
}
