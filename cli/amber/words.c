/* A script's words, names and errors. */
#include "cli/amber/script.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void script_refuse(const struct script *script, const char *pattern, ...)
{
    struct message why;
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(why.text, sizeof why.text, pattern, arguments);
    va_end(arguments);
    refuse("%s:%u: %s", script->path, script->line, why.text);
}

void script_lacks(const struct script *script, const char *feature)
{
    if (!*feature)
        script_refuse(script, "the line ends too early");
    script_refuse(script, "'%.100s' is not supported here", feature);
}

void script_conclude(struct script *script, int status, const char *pattern, ...)
{
    if (script->status == EXIT_FINDING || script->status == status)
        return;
    script->status = status;
    char *text = script->reason.text;
    int length = snprintf(text, sizeof script->reason.text, "line %u: ", script->line);
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text + length, sizeof script->reason.text - (size_t)length, pattern, arguments);
    va_end(arguments);
}

static const char *copy_text(struct script *script, const char *text, size_t length)
{
    char *copy = arena_alloc(&script->arena, length + 1);
    *(char *)mempcpy(copy, text, length) = '\0';
    return copy;
}

/* Returns the next word's length. A backslash continues a line. */
static size_t skip_blanks(struct script *script)
{
    for (script->at += strspn(script->at, " \t"); *script->at == '\\'; script->line++) {
        const char *end = script->at + 1 + strspn(script->at + 1, " \t");
        if (*end != '\n')
            break;
        script->at = end + 1 + strspn(end + 1, " \t");
    }
    if (*script->at == '#')
        script->at += strcspn(script->at, "\n");
    return strcspn(script->at, " \t\n#");
}

const char *next_word(struct script *script)
{
    size_t length = skip_blanks(script);
    script->at += length;
    return copy_text(script, script->at - length, length);
}

bool take(struct script *script, const char *word)
{
    size_t length = skip_blanks(script);
    bool is_next = length == strlen(word) && !memcmp(script->at, word, length);
    script->at += is_next ? length : 0;
    return is_next;
}

void take_required(struct script *script, const char *word)
{
    if (!take(script, word))
        script_lacks(script, next_word(script));
}

uint32_t take_number(struct script *script)
{
    const char *word = next_word(script);
    char *end;
    unsigned long long number = strtoull(word, &end, strncmp(word, "0x", 2) ? 10 : 16);
    if (!*word || *end || number > UINT32_MAX)
        script_lacks(script, word);
    return (uint32_t)number;
}

bool at_line_end(struct script *script)
{
    return !skip_blanks(script);
}

void end_line(struct script *script)
{
    if (!at_line_end(script))
        script_lacks(script, next_word(script));
}

bool find_word(struct script *script)
{
    for (; at_line_end(script) && *script->at; script->line++)
        script->at++;
    return *script->at;
}

bool take_end(struct script *script)
{
    if (!find_word(script))
        script_refuse(script, "an END is missing");
    return take(script, "END");
}

const char *take_block(struct script *script)
{
    end_line(script);
    const char *start = script->at + (*script->at != '\0');
    for (; *script->at; script->at += strcspn(script->at, "\n")) {
        const char *line = ++script->at;
        script->line++;
        if (take(script, "END"))
            return copy_text(script, start, (size_t)(line - start));
    }
    script_refuse(script, "an END is missing");
}

static void *find_named(const name_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (!strcmp(*(const char **)list->at[i], name))
            return list->at[i];
    return NULL;
}

void *take_named(struct script *script, const name_list *list, const char *kind)
{
    const char *name = next_word(script);
    void *item = find_named(list, name);
    if (!item)
        script_refuse(script, "there is no %s '%.100s'", kind, name);
    return item;
}

void *declare_named(struct script *script, name_list *list, size_t size)
{
    const char *name = next_word(script);
    if (!*name || find_named(list, name))
        script_refuse(script, "the name '%.100s' is empty or taken", name);
    void *item = memset(arena_alloc(&script->arena, size), 0, size);
    *(const char **)item = name;
    list_push(&script->arena, list, item);
    return item;
}
