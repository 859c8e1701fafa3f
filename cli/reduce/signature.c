#include "cli/reduce/signature.h"

#include "cli/reduce/changes.h"

#include <ctype.h>
#include <stdio.h>

struct message plain_symptom(const struct verdict *verdict)
{
    struct message plain = verdict->symptom;
    for (char *at = plain.text; (at = strstr(at, "(OpType"));) {
        char *end = at += strlen("(OpType");
        while (isalpha((unsigned char)*end))
            end++;
        memmove(at, end, strlen(end) + 1);
    }
    return plain;
}

/* An assertion or named frames tell the place, whichever pass led there. */
static bool names_a_place(const char *symptom)
{
    return strstr(symptom, "Assertion") || strstr(symptom, "::");
}

/* Which message a value of the wrong type gets depends on its user, so what made it says more. */
static void name_mismatch(const struct reduction *r, struct message *what)
{
    static const char *const phrases[] = {"not match",   "to be of",    "same type",
                                          "be the same", "to be equal", "not equal"};
    bool is_mismatch = false;
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        is_mismatch |= strstr(what->text, phrases[i]) && strcasestr(what->text, "type");
    struct message changes = {""};
    if (is_mismatch)
        changes = describe_changes(r->question.test.module, r->output, true);
    if (*changes.text && !strstr(changes.text, MOVED_CODE) && !strstr(changes.text, ONLY_PLUMBING))
        snprintf(what->text, sizeof what->text, "a value of the wrong type, from %.400s",
                 changes.text);
}

/* A bare signal tells no place. Nor does the optimizer's folder, whose rules have no names and
 * whose callers are chance. The operations that remain tell more. */
static void name_operations_of_crash(const struct reduction *r, struct message *what)
{
    size_t top = strcspn(what->text, " ");
    bool is_bare = r->probe.target.kind == TARGET_COMMAND && !strpbrk(what->text, ":<");
    if (is_bare)
        top = strlen(what->text);
    else if (!memmem(what->text, top, "InstructionFolder::", strlen("InstructionFolder::")))
        return;
    struct message operations = describe_last_operations(r->question.test.module);
    snprintf(what->text + top, sizeof what->text - top, ", on %.200s", operations.text);
}

struct message reduction_signature(const struct reduction *r)
{
    const struct verdict *verdict = &r->sighting.verdict;
    enum target_kind target = r->probe.target.kind;
    struct message what = plain_symptom(verdict);
    if (target != TARGET_DRIVERS && !strcmp(verdict->kind, "wrong-value"))
        what = describe_changes(r->question.test.module, r->output, target == TARGET_OPTIMIZER);
    if (target == TARGET_OPTIMIZER && !strcmp(verdict->kind, "invalid-output"))
        name_mismatch(r, &what);
    if (target != TARGET_DRIVERS && !strcmp(verdict->kind, "crash"))
        name_operations_of_crash(r, &what);
    if (!*what.text)
        snprintf(what.text, sizeof what.text, "%s", verdict->kind);
    if (target != TARGET_OPTIMIZER || (!strcmp(verdict->kind, "crash") && names_a_place(what.text)))
        return what;
    struct message signature;
    snprintf(signature.text, sizeof signature.text, "%.80s: %.420s",
             *r->culprit.text ? r->culprit.text : passes_culprit(r->question.passes.text).text,
             what.text);
    return signature;
}
