/* What templates/page.html.in shows of a folder. Each part leaves out what the folder lacks. */
#pragma once

#include <jansson.h>

void page_add_findings(json_t *page, const char *folder);
void page_add_progress(json_t *page, const char *folder);
void page_add_steps(json_t *page, const char *folder);

/* Such as "12,345". */
json_t *page_number(double number);
/* `compare` gets two pointers to json_t pointers. */
void page_sort(json_t *array, int (*compare)(const void *, const void *));
