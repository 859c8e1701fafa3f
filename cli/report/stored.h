/* A finding's folder, as the templates see it. */
#pragma once

#include "harnesses/test_case.h"

#include <jansson.h>

/* The keys of finding.json, with no folders in the text of tools, and those that stored.c derives
 * from them. NULL, with the cause, if the folder holds no finding. */
json_t *stored_read(const char *folder, struct message *why);
/* "" unless the key holds a string. */
const char *stored_text(const json_t *finding, const char *key);
bool stored_is(const json_t *finding, const char *key);

/* From malloc, and followed by a NUL; NULL if it is missing. */
char *stored_file(const char *folder, const char *name, size_t *size);
/* Empty if it is missing. */
struct test_case stored_module(const char *folder, const char *name);
bool stored_write(const char *folder, const char *name, const void *data, size_t size);

/* A copy in which each absolute path is only its last part. */
char *stored_without_folders(const char *text);
