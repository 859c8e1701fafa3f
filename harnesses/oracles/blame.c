#include "harnesses/oracles/blame.h"

#include "harnesses/support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *passes_last(const char *passes)
{
    const char *comma = strrchr(passes, ',');
    return comma ? comma + 1 : passes;
}

static bool append(struct passes *passes, const char *flag)
{
    size_t length = strlen(passes->text);
    size_t room = sizeof passes->text - length;
    return (size_t)snprintf(passes->text + length, room, "%s%s", length ? "," : "", flag) < room;
}

/* A pass's name is its flag, parameter included. The few that have no flag are left out. */
static struct passes named_one_by_one(const char *flag)
{
    struct passes passes = {""};
    char *names = must(optimizer_pass_names(flag));
    for (char *rest = names, *name; (name = strtok_r(rest, ",", &rest));) {
        char *named = format("--%s", name);
        if (optimizer_knows_flags(named))
            append(&passes, named);
        free(named);
    }
    free(names);
    return passes;
}

static bool is_recipe(const char *flag)
{
    return !strcmp(flag, "-O") || !strcmp(flag, "-Os") || !strcmp(flag, "--legalize-hlsl");
}

/* The output of the first `good` passes is right, and that of all is wrong. */
static void bisect(struct passes *passes, size_t good, passes_test *fails, void *context)
{
    char *ends[sizeof passes->text];
    size_t bad = 1;
    for (char *at = passes->text; (at = strchr(at, ',')); at++)
        ends[bad++] = at;
    while (good + 1 < bad) {
        size_t middle = (good + bad) / 2;
        *ends[middle] = '\0';
        if (fails(passes->text, context)) {
            bad = middle;
        } else {
            *ends[middle] = ',';
            good = middle;
        }
    }
}

/* Replaces the recipe at `start`, if the flags still fail then. */
static bool expand(struct passes *passes, size_t start, passes_test *fails, void *context)
{
    const char *rest = passes->text + start + strcspn(passes->text + start, ",");
    char *flag = format("%.*s", (int)(rest - (passes->text + start)), passes->text + start);
    struct passes expanded = *passes;
    expanded.text[start ? start - 1 : 0] = '\0';
    bool is_expanded = is_recipe(flag) && append(&expanded, named_one_by_one(flag).text) &&
                       (!*rest || append(&expanded, rest + 1)) && fails(expanded.text, context);
    if (is_expanded)
        *passes = expanded;
    free(flag);
    return is_expanded;
}

void passes_blame(struct passes *passes, passes_test *fails, void *context)
{
    bisect(passes, 0, fails, context);
    size_t start = (size_t)(passes_last(passes->text) - passes->text);
    size_t good = 0;
    for (size_t i = 0; i < start; i++)
        good += passes->text[i] == ',';
    if (expand(passes, start, fails, context))
        bisect(passes, good, fails, context);
}

/* Stretches of falling length, since most passes of a recipe have no part in it. */
void passes_drop_needless(struct passes *passes, passes_test *fails, void *context)
{
    for (size_t at = 0; passes->text + at < passes_last(passes->text);
         at += strcspn(passes->text + at, ",") + 1)
        expand(passes, at, fails, context);
    for (size_t count = 64; count; count /= 4) {
        for (size_t at = 0; passes->text + at < passes_last(passes->text);) {
            const char *end = passes->text + at;
            for (size_t i = 0; i < count && strchr(end, ','); i++)
                end = strchr(end, ',') + 1;
            struct passes fewer = *passes;
            memcpy(fewer.text + at, end, strlen(end) + 1);
            if (fails(fewer.text, context))
                *passes = fewer;
            else
                at = (size_t)(end - passes->text);
        }
    }
}

struct message passes_culprit(const char *passes)
{
    const char *flag = passes_last(passes);
    struct passes named = {""};
    if (!is_recipe(flag) && !strchr(flag, '='))
        named = named_one_by_one(flag);
    flag = *named.text && !strchr(named.text, ',') ? named.text : flag;
    struct message culprit;
    snprintf(culprit.text, sizeof culprit.text, "%.*s", (int)strcspn(flag, "="), flag);
    return culprit;
}
