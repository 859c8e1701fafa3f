/* Fills a hunt's corpus. */
#include "cli/hunt/campaign.h"
#include "cli/input.h"
#include "cli/text.h"

#include <dirent.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static size_t others;

static bool is_assembly(const struct input *input)
{
    char *text = decode_text((char *)input->data, input->size);
    bool has_model = text && strstr(text, "OpMemoryModel") && strstr(text, "OpCapability");
    free(text);
    return has_model;
}

/* A damaged binary is a fine seed, but text that does not assemble is a mistake to point out. */
static int plant(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    if (walk->level && path[walk->base] == '.')
        return kind == FTW_D ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
    if (kind != FTW_F || !S_ISREG(status->st_mode) || !status->st_size)
        return FTW_CONTINUE;
    struct input input = read_bytes(path);
    if (!input_is_binary(&input) && is_assembly(&input))
        input = input_as_module(path, input, NULL);
    if (input_is_binary(&input)) {
        char *copy = format(CORPUS "/seed-%016" PRIx64 ".spv",
                            (uint64_t)XXH3_64bits(input.data, input.size));
        if (access(copy, F_OK) != 0)
            write_output(copy, (struct spvmut_bytes){input.data, input.size});
        free(copy);
    } else {
        others++;
    }
    free(input.data);
    return FTW_CONTINUE;
}

void plant_seeds(const char *folder)
{
    nftw(folder, plant, 16, FTW_ACTIONRETVAL);
    if (others)
        fprintf(stderr,
                "spirv-mutate: %s: left out %zu files that are neither SPIR-V nor its "
                "assembly\n",
                folder, others);
}

size_t count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    size_t count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    if (listing)
        closedir(listing);
    return count;
}
