#include "cli/hunt/summary.h"

#include "cli/hunt/drivers.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIGNATURE_COLUMNS = 160
};

/* A signature may quote a module, and a terminal would obey its control characters. */
static void print_plain(const char *text)
{
    for (size_t i = 0; text[i] && i < SIGNATURE_COLUMNS; i++)
        putchar(isprint((unsigned char)text[i]) ? text[i] : '?');
}

static void print_finding(const char *folder, const struct item *item)
{
    printf("  %-15s ", item_text(item, "kind"));
    print_plain(item_text(item, "signature"));
    printf("\n%18s%s/%s (%" PRIu64 " seen, %zu bytes%s)\n", "", folder, item->path,
           item_count(item), item->size, item_is_reduced(item) ? "" : ", not reduced");
}

static int compare_items(const void *a, const void *b)
{
    const struct item *first = *(const struct item *const *)a;
    const struct item *second = *(const struct item *const *)b;
    int order = strcmp(item_text(first, "kind"), item_text(second, "kind"));
    return order ? order : strcmp(item_text(first, "signature"), item_text(second, "signature"));
}

/* Returns how many of them are not reduced. */
static size_t print_findings(const char *folder, const struct shelf *shelf)
{
    const struct item **items = must(calloc(shelf_count(shelf, IN_FINDINGS) + 1, sizeof(void *)));
    size_t count = 0;
    size_t unreduced = 0;
    for (const struct item *item = shelf->items; item; item = item->next)
        if (item->place == IN_FINDINGS)
            items[count++] = item;
    qsort(items, count, sizeof(void *), compare_items);
    for (size_t i = 0; i < count; i++) {
        print_finding(folder, items[i]);
        unreduced += !item_is_reduced(items[i]);
    }
    free(items);
    return unreduced;
}

void list_findings(const char *folder)
{
    struct shelf shelf;
    shelf_read(&shelf);
    print_findings(folder, &shelf);
    shelf_close(&shelf);
}

void print_summary(const struct campaign *campaign, const struct shelf *shelf,
                   struct summary summary)
{
    size_t unreduced = print_findings(campaign->folder, shelf);
    if (campaign->panel && campaign->engine)
        print_driver_statistics(campaign->panel);
    if (shelf_count(shelf, IN_SUPPRESSED))
        printf("Suppressed findings: %zu, in %s/" SUPPRESSED ".\n",
               shelf_count(shelf, IN_SUPPRESSED), campaign->folder);
    if (unreduced)
        printf("Findings not reduced yet: %zu. The same command goes on with them.\n", unreduced);
    if (summary.unexamined)
        printf("%zu saved inputs still wait to be examined; the same command takes them up.\n",
               summary.unexamined);
    if (summary.has_report)
        printf("The report is in %s/report.html.\n", campaign->folder);
    else
        printf("No report was written; 'spirv-mutate report' writes one for %s.\n",
               campaign->folder);
}
