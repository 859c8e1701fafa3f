/* Memory that is allocated piece by piece and freed all at once. */
#pragma once

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct arena {
    char *next;
    size_t room;
    struct chunk *chunks;
    jmp_buf *out_of_memory; /* allocation never returns NULL: it jumps here */
};

void *arena_alloc_chunk(struct arena *arena, size_t size);
/* Frees everything, but keeps a chunk for the next round. */
void arena_reset(struct arena *arena);
void arena_release(struct arena *arena);

static inline void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->room)
        return arena_alloc_chunk(arena, size);
    char *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

#define arena_array(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))
#define arena_zeroed(arena, type, count)                                                           \
    ((type *)memset(arena_array(arena, type, count), 0, sizeof(type) * (count)))

/* A growing array in an arena. All zero is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

void *arena_grow_list(struct arena *arena, const void *items, uint32_t *capacity, size_t item_size);

#define list_push(arena, list, item)                                                               \
    ((list)->count == (list)->capacity                                                             \
         ? (list)->at = arena_grow_list(arena, (list)->at, &(list)->capacity, sizeof *(list)->at)  \
         : NULL,                                                                                   \
     (list)->at[(list)->count++] = (item))
