#include "cli/report/template.h"

#include "harnesses/support/files.h"
#include "mutator/ir/arena.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void escape(FILE *out, const char *text);

struct scope {
    const json_t *item;
    const struct scope *outer;
};

static int printable(char c)
{
    return iscntrl((unsigned char)c) && c != '\n' && c != '\t' ? '?' : c;
}

static void escape_html(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(printable(*text), out);
    }
}

static void escape_shell(FILE *out, const char *text)
{
    bool is_plain = *text;
    for (const char *at = text; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-+=:,./", *at);
    fputs(is_plain ? "" : "'", out);
    for (; *text; text++)
        fprintf(out, *text == '\'' ? "'\\''" : "%c", *text);
    fputs(is_plain ? "" : "'", out);
}

static void escape_markdown(FILE *out, const char *text)
{
    for (; *text; text++)
        fprintf(out, strchr("\\`*_[]<>&#|~$@", *text) ? "\\%c" : "%c",
                *text == '\n' ? ' ' : printable(*text));
}

/* Markdown's block of code, in a fence that is longer than any in the text. */
static void escape_block(FILE *out, const char *text)
{
    size_t fence = 3;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        fence = strspn(at, "`") < fence ? fence : strspn(at, "`") + 1;
    for (size_t i = 0; i <= fence; i++)
        fputc(i < fence ? '`' : '\n', out);
    for (; *text; text++)
        if (*text != '\n' || text[1])
            fputc(printable(*text), out);
    for (size_t i = 0; i <= fence; i++)
        fputc(i ? '`' : '\n', out);
}

/* Amber ends a shader at the first END, even inside a string. There the assembler drops the
 * backslash. */
static void escape_amber(FILE *out, const char *text)
{
    for (; *text; text++)
        fprintf(out, strncmp(text, "END", strlen("END")) ? "%c" : "%c\\", *text);
}

static void escape_nothing(FILE *out, const char *text)
{
    fputs(text, out);
}

static escape *escape_named(const char *name)
{
    static const struct {
        const char *name;
        escape *write;
    } escapes[] = {{"html", escape_html},   {"sh", escape_shell},    {"md", escape_markdown},
                   {"block", escape_block}, {"amber", escape_amber}, {"raw", escape_nothing},
                   {"css", escape_html}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (!strcmp(escapes[i].name, name))
            return escapes[i].write;
    abort();
}

static const json_t *look_up(const struct scope *scope, const char *key)
{
    if (!strcmp(key, "."))
        return scope->item;
    while (scope->outer && !json_object_get(scope->item, key))
        scope = scope->outer;
    return json_object_get(scope->item, key);
}

static bool is_present(const json_t *value)
{
    return json_is_array(value)    ? json_array_size(value)
           : json_is_string(value) ? json_string_length(value)
                                   : value && !json_is_null(value) && !json_is_false(value);
}

static void write_value(FILE *out, const json_t *value, escape *write)
{
    if (json_is_integer(value))
        fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        fprintf(out, "%.1f", json_real_value(value));
    else
        write(out, json_is_string(value) ? json_string_value(value) : "");
}

static void fill_file(FILE *out, const char *name, const struct scope *scope);
static void fill(FILE *out, const char *at, const char *end, const struct scope *scope,
                 escape *write);

/* A section's tag that has a line to itself leaves no empty line. */
static const char *after_tag(const char *tag)
{
    const char *end = strstr(tag, "}}") + 2;
    return end + (tag[-1] == '\n' && *end == '\n');
}

/* Returns where the section ends. */
static const char *fill_section(FILE *out, const char *tag, const char *key,
                                const struct scope *scope, escape *write)
{
    char *closing = format("{{/%s}}", key);
    const char *end = must(strstr(tag, closing));
    free(closing);
    const json_t *value = look_up(scope, key);
    bool is_list = tag[2] == '#' && json_is_array(value);
    size_t count = is_list ? json_array_size(value) : is_present(value) == (tag[2] == '#');
    for (size_t i = 0; i < count; i++)
        fill(out, after_tag(tag), end,
             &(struct scope){is_list ? json_array_get(value, i) : value, scope}, write);
    return after_tag(end);
}

static void fill(FILE *out, const char *at, const char *end, const struct scope *scope,
                 escape *write)
{
    for (const char *tag; (tag = memmem(at, (size_t)(end - at), "{{", 2));) {
        fwrite(at, 1, (size_t)(tag - at), out);
        at = strstr(tag, "}}") + 2;
        char *words = format("%.*s", (int)(at - tag) - 4, tag + 2);
        char *other_escape = words;
        const char *key = strsep(&other_escape, "|");
        if (*key == '#' || *key == '^') {
            at = fill_section(out, tag, key + 1, scope, write);
        } else if (*key == '>') {
            fill_file(out, key + 1, scope);
            at = after_tag(tag);
        } else {
            write_value(out, look_up(scope, key),
                        other_escape ? escape_named(other_escape) : write);
        }
        free(words);
    }
    fwrite(at, 1, (size_t)(end - at), out);
}

static void fill_file(FILE *out, const char *name, const struct scope *scope)
{
    const struct template_file *file = template_files;
    while (strcmp(file->name, name) != 0)
        file++;
    /* The build puts a line feed first, so that every tag has a character before it. */
    const char *text = (const char *)file->text + 1;
    fill(out, text, text + strlen(text), scope, escape_named(strrchr(name, '.') + 1));
}

char *template_fill(const char *name, const json_t *values)
{
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    fill_file(out, name, &(struct scope){values});
    fclose(out);
    return must(text);
}

json_t *template_text(char *text)
{
    json_t *string = text ? json_string_nocheck(text) : json_null();
    free(text);
    return string;
}
