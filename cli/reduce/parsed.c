#include "cli/reduce/parsed.h"

struct module *parsed_load(struct parsed *parsed, struct words words)
{
    struct binary binary;
    struct problem problem;
    arena_reset(&parsed->arena);
    arena_reset(&parsed->scratch);
    return binary_read(&parsed->arena, words.at, words.count * sizeof *words.at, &binary, &problem)
               ? module_parse(&parsed->arena, &parsed->scratch, binary, &parsed->ids, &problem)
               : NULL;
}

struct words parsed_emit(const struct module *module)
{
    struct words words = {arena_array(module->arena, uint32_t, module->word_count),
                          module->word_count};
    module_emit(module, words.at);
    return words;
}

void parsed_free(struct parsed *parsed)
{
    arena_release(&parsed->arena);
    arena_release(&parsed->scratch);
}
