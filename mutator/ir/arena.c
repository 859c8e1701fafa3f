#include "mutator/ir/arena.h"

#include <stdlib.h>

struct chunk {
    struct chunk *older;
    size_t size;
    char memory[];
};

/* AddressSanitizer sees an overrun only if each allocation is a chunk of its own. */
#ifdef SPVMUT_EXACT_ARENA
enum {
    KEPT_CHUNK = 0
};
#else
enum {
    KEPT_CHUNK = 1 << 24
};
#endif
enum {
    FIRST_CHUNK = 1 << 16
};

void *arena_alloc_chunk(struct arena *arena, size_t size)
{
    size_t spare = arena->chunks ? arena->chunks->size * 2 : FIRST_CHUNK;
    if (spare > KEPT_CHUNK / 2)
        spare = KEPT_CHUNK / 2;
    struct chunk *chunk = malloc(sizeof *chunk + size + spare);
    if (!chunk)
        longjmp(*arena->out_of_memory, 1);
    chunk->older = arena->chunks;
    chunk->size = size + spare;
    arena->chunks = chunk;
    arena->next = chunk->memory + size;
    arena->room = spare;
    return chunk->memory;
}

static void free_chunks(struct chunk *chunk)
{
    while (chunk) {
        struct chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void arena_reset(struct arena *arena)
{
    struct chunk *newest = arena->chunks;
    if (!newest || newest->size >= KEPT_CHUNK) {
        arena_release(arena);
        return;
    }
    free_chunks(newest->older);
    newest->older = NULL;
    arena->next = newest->memory;
    arena->room = newest->size;
}

void arena_release(struct arena *arena)
{
    free_chunks(arena->chunks);
    *arena = (struct arena){.out_of_memory = arena->out_of_memory};
}

void *arena_grow_list(struct arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    size_t used = *capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 16;
    void *grown = arena_alloc(arena, *capacity * item_size);
    return used ? memcpy(grown, items, used) : grown;
}
