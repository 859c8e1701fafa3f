/* Stands between fuzz-val and SPIRV-Tools, through the linker's --wrap, with the fault that PLANT
 * names. */
#undef NDEBUG

#include "harnesses/targets/spirv_tools.h"

#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_planted(const char *fault)
{
    const char *plant = getenv("PLANT");
    return plant && !strcmp(plant, fault);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
bool __real_validate(struct words module, const char *env, const char *flags, struct message *why);
bool __wrap_validate(struct words module, const char *env, const char *flags, struct message *why);
char *__real_disassemble(struct words module, struct message *why);
char *__wrap_disassemble(struct words module, struct message *why);

bool __wrap_validate(struct words module, const char *env, const char *flags, struct message *why)
{
    static unsigned calls;
    bool is_first = !calls++;
    if (is_planted("crash"))
        raise(SIGSEGV);
    if (is_planted("refuse") && !is_first) {
        snprintf(why->text, sizeof why->text, "planted refusal %u", calls);
        return false;
    }
    bool is_valid = __real_validate(module, env, flags, why);
    assert(is_valid || *flags || !is_planted("crash-on-error"));
    return is_valid || is_planted("accept") || (is_planted("accept-first") && is_first);
}

char *__wrap_disassemble(struct words module, struct message *why)
{
    char *text = __real_disassemble(module, why);
    char *addition = text && is_planted("misprint") ? strstr(text, "OpIAdd") : NULL;
    if (addition)
        memcpy(addition, "OpISub", strlen("OpISub")); /* NOLINT: inside a longer string */
    return text;
}
/* NOLINTEND(bugprone-reserved-identifier) */
