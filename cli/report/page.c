#include "cli/report/page.h"

#include "harnesses/support/files.h"

#include <stdio.h>
#include <stdlib.h>

json_t *page_number(double number)
{
    char digits[32];
    char text[2 * sizeof digits];
    char *end = text;
    int count = snprintf(digits, sizeof digits, "%.0f", number > 0 && number < 1e20 ? number : 0);
    for (int i = 0; i < count; i++)
        end += sprintf(end, "%s%c", i && (count - i) % 3 == 0 ? "," : "", digits[i]);
    return json_stringn(text, (size_t)(end - text));
}

void page_sort(json_t *array, int (*compare)(const void *, const void *))
{
    size_t count = json_array_size(array);
    json_t **items = must(calloc(count + 1, sizeof(json_t *)));
    for (size_t i = 0; i < count; i++)
        items[i] = json_incref(json_array_get(array, i));
    qsort(items, count, sizeof(json_t *), compare);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(array, i, items[i]);
    free(items);
}
