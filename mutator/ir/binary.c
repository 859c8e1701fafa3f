#include "mutator/ir/binary.h"

#include "mutator/include/spvmut.h"

void words_swap_bytes(uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
}

bool binary_read(struct arena *arena, const void *data, size_t size, struct binary *binary,
                 struct problem *problem)
{
    uint32_t magic = 0;
    if (size == 0)
        return problem_set(problem, "it is empty");
    if (size > SPVMUT_MAX_MODULE_BYTES)
        return problem_set(problem, "it is larger than the limit of %zu MiB",
                           SPVMUT_MAX_MODULE_BYTES >> 20);
    if (size >= sizeof magic)
        memcpy(&magic, data, sizeof magic);
    binary->big_endian = magic == __builtin_bswap32(SpvMagicNumber);
    if (magic != SpvMagicNumber && !binary->big_endian)
        return problem_set(problem, "not SPIR-V (it does not start with the magic number)");
    if (size % sizeof magic || size < HEADER_WORDS * sizeof magic)
        return problem_set(problem, "it is cut short (%zu bytes end inside %s)", size,
                           size % sizeof magic ? "a word" : "the header");

    binary->count = (uint32_t)(size / sizeof magic);
    binary->words = memcpy(arena_alloc(arena, size), data, size);
    if (binary->big_endian)
        words_swap_bytes(binary->words, binary->count);
    uint32_t version = binary->words[1];
    if (version < SPIRV_VERSION(1, 0) || version > SPIRV_VERSION(1, 6) || (version & 0xff))
        return problem_set(problem, "its version word 0x%08x is not SPIR-V 1.0 to 1.6", version);
    return true;
}

void module_emit(const struct module *module, uint32_t *words)
{
    const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, module->version, module->generator,
                                           module->bound, module->schema};
    memcpy(words, header, sizeof header);
    words += HEADER_WORDS;

    /* Instructions that no edit came between are still side by side, and go in one copy. */
    for (const struct inst *inst = module->nothing.next; inst != &module->nothing;) {
        const uint32_t *start = inst->words - inst->lead;
        const uint32_t *end;
        do {
            end = inst->words + inst->word_count;
            inst = inst->next;
        } while (inst != &module->nothing && inst->words - inst->lead == end);
        memcpy(words, start, (size_t)(end - start) * sizeof *words);
        words += end - start;
    }
}
