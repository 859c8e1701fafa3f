#include "harnesses/drivers/coverage.h"

#include <dlfcn.h>
#include <string.h>

enum {
    MAX_LIBRARIES = 32
};

static struct counters {
    uint8_t *at;
    size_t count;
} libraries[MAX_LIBRARIES];
static size_t library_count;

/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*): the compiler names it. */
void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *end);

/* A library calls it while it loads, perhaps once for each of its source files. */
void __sanitizer_cov_8bit_counters_init(uint8_t *start, const uint8_t *end)
{
    for (size_t i = 0; i < library_count; i++)
        if (libraries[i].at == start)
            return;
    /* Vulkan's loader unloads drivers, which would leave us pointing at nothing. */
    Dl_info library;
    if (library_count < MAX_LIBRARIES && dladdr(start, &library) &&
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        libraries[library_count++] = (struct counters){start, (size_t)(end - start)};
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*) */

static void fold(struct counters counters, size_t first_place, uint8_t *map, size_t size)
{
    static const uint8_t zeros[32];
    for (size_t i = 0; i < counters.count; i++) {
        /* Nearly all are zero. */
        while (i + sizeof zeros < counters.count && !memcmp(counters.at + i, zeros, sizeof zeros))
            i += sizeof zeros;
        if (!counters.at[i])
            continue;
        uint8_t *place = &map[(first_place + i) % size];
        unsigned sum = (unsigned)*place + counters.at[i];
        *place = (uint8_t)(sum < UINT8_MAX ? sum : UINT8_MAX);
        counters.at[i] = 0;
    }
}

void driver_coverage_collect(uint8_t *map, size_t size)
{
    size_t first_place = 0;
    for (size_t i = 0; size && i < library_count; i++) {
        fold(libraries[i], first_place, map, size);
        first_place += libraries[i].count;
    }
}
