#include "harnesses/inputs.h"

#include "mutator/ir/arena.h"

#include <xxhash.h>

uint32_t input_word(uint32_t input_seed, uint32_t set, uint32_t binding, uint32_t index)
{
    static const uint32_t edges[] = {0,          1,    0xffffffff, 0x7fffffff,
                                     0x80000000, 0xff, 0x8000,     0xffff};
    const uint32_t place[] = {set, binding, index};
    uint64_t hash = XXH3_64bits_withSeed(place, sizeof place, input_seed);
    switch (hash >> 62) {
    case 0:
        return (uint32_t)(hash % 16);
    case 1:
        return edges[hash % COUNT_OF(edges)];
    default:
        return (uint32_t)hash;
    }
}

struct buffer_contents input_contents(const struct compute_interface *interface,
                                      uint32_t input_seed)
{
    struct buffer_contents contents = {0};
    for (uint32_t i = 0; i < interface->buffer_count; i++)
        for (uint32_t word = 0; word < BUFFER_WORDS; word++)
            contents.words[i][word] = input_word(input_seed, interface->buffers[i].set,
                                                 interface->buffers[i].binding, word);
    return contents;
}
