/* Fills the files of templates/ from a JSON object.
 *
 *   {{key}}              its value, escaped for the template's language, which its name tells
 *   {{key|ESCAPE}}       escaped otherwise; see template.c
 *   {{#key}}...{{/key}}  for each item of an array, or once unless it is false, empty or missing
 *   {{^key}}...{{/key}}  only if it is
 *   {{>file}}            another template
 *
 * A key is looked up from the innermost item outwards, and "." is that item. A section does not
 * hold another of the same key. */
#pragma once

#include <jansson.h>

/* From malloc. */
char *template_fill(const char *name, const json_t *values);

/* A JSON string that need not be UTF-8. It takes over the text, which may be NULL for null. */
json_t *template_text(char *text);

/* The build writes this table, which ends with zeros. */
extern const struct template_file {
    const char *name;
    const unsigned char *text;
} template_files[];
