/* spirv-val, spirv-as and spirv-opt, in process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct words {
    uint32_t *at; /* from malloc, where a function returns them */
    size_t count;
};

struct message {
    char text[512];
};

bool env_is_known(const char *env);
/* The latest SPIR-V version, as a header word, that a known environment takes. */
uint32_t env_latest_version(const char *env);

/* The lowest Vulkan environment in which the module is valid, else its universal one, else NULL
 * with the validator's last message. */
const char *env_lowest_accepting(struct words module, struct message *why);
/* By its version alone; the highest, if none takes that version. */
const char *env_lowest_vulkan(struct words module);

/* `flags` are spirv-val's, separated by commas. Those that it does not know are ignored. */
bool validate(struct words module, const char *env, const char *flags, struct message *why);

/* Keeps numeric ids, and writes the latest version. On failure, gives the line and the cause. */
bool assemble(const char *text, struct words *module, size_t *line, struct message *why);

/* With numeric ids, from malloc. NULL, with the cause, if it cannot. */
char *disassemble(struct words module, struct message *why);
/* Whether the unused bits of all strings and narrow numbers are as the specification says. */
bool literals_are_padded_well(struct words module);

/* As in 2023 for v2023.1. */
int tools_release_year(void);
const char *tools_version(void);

/* `flags` are spirv-opt's, separated by commas. False if it refuses them or the module. */
bool optimize(struct words module, const char *env, const char *flags, struct words *optimized);
bool optimizer_knows_flags(const char *flags);
/* The names of the passes that the flags stand for, each followed by a comma. From malloc. */
char *optimizer_pass_names(const char *flags);

#ifdef __cplusplus
}
#endif
