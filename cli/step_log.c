#include "cli/step_log.h"

#include "harnesses/test_case.h"
#include "mutator/ir/module.h"

#include <stdlib.h>
#include <xxhash.h>

/* The same for either byte order, and for a disassembly, whose header may differ. */
char *log_hash_line(const char *name, const uint8_t *data, size_t size)
{
    struct test_case test = test_case_read(data, size);
    size_t count = test.module.count > HEADER_WORDS ? test.module.count - HEADER_WORDS : 0;
    unsigned long long hash =
        count ? XXH3_64bits(test.module.at + HEADER_WORDS, count * sizeof(uint32_t)) : 0;
    test_case_free(&test);
    return format("\n%s %016llx", name, hash);
}

void write_step_log(const char *path, struct spvmut *mutator, const struct input *input,
                    const struct input *donor, struct spvmut_bytes mutant)
{
    const char *steps = must((void *)spvmut_log(mutator));
    char *hashes[] = {log_hash_line("input", input->data, input->size),
                      log_hash_line("donor", donor->data, donor->size),
                      log_hash_line("output", mutant.data, mutant.size)};
    char *text = format("%s%s%s%s\n", steps, hashes[0], hashes[1], hashes[2]);
    write_output(path, (struct spvmut_bytes){(uint8_t *)text, strlen(text)});
    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        free(hashes[i]);
    free(text);
}
