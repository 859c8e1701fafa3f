/* A finding's `sources` names each raw signature that led to it, with how many of its cases were
 * refined into it. A kill between two steps may count a case twice, but never loses one. */
#include "cli/hunt/shelf.h"

#include "cli/hunt/crashes.h"
#include "harnesses/suppression.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRASH WORK "/trash"

enum {
    MAX_WAITING = 4,     /* for one raw signature */
    CASES_PER_CAUSE = 3, /* a raw signature that has shown several causes may have more */
};

static enum place place_for(const struct item *item)
{
    return suppression_hides(item_text(item, "signature")) ? IN_SUPPRESSED : IN_FINDINGS;
}

static void add(struct shelf *shelf, struct item *item)
{
    item->next = shelf->items;
    shelf->items = item;
}

/* The folder leaves in one step, so that no half of it is ever seen. */
static void discard(struct shelf *shelf, struct item *item)
{
    for (struct item **link = &shelf->items; *link; link = &(*link)->next) {
        if (*link == item) {
            *link = item->next;
            break;
        }
    }
    remove_tree(rename(item->path, TRASH) == 0 ? TRASH : item->path);
    item_free(item);
}

static struct item *find(const struct shelf *shelf, const char *name)
{
    struct item *item = shelf->items;
    while (item && (item->place == IN_WAITING || strcmp(item->name, name) != 0))
        item = item->next;
    return item;
}

/* Makes it the finding of its signature, or a part of that. Takes the item in any case. */
static bool publish(struct shelf *shelf, struct item *item)
{
    struct item *finding = find(shelf, item->name);
    if (finding && item_join(finding, item)) {
        finding->was_joined |= !item_is_raw(item);
        discard(shelf, item);
        return true;
    }
    json_object_set_new(item->json, "count", json_integer((json_int_t)item_count(item)));
    if (!finding && item_save(item) && item_move(item, place_for(item))) {
        add(shelf, item);
        return true;
    }
    note_write_failure(item->path);
    item_free(item);
    return false;
}

struct history shelf_history(const struct shelf *shelf, const char *name)
{
    struct history history = {0};
    json_int_t most = -1;
    for (struct item *item = shelf->items; item; item = item->next) {
        const json_t *source = json_object_get(item_sources(item), name);
        history.waiting += source && item->place == IN_WAITING;
        if (!source || item->place == IN_WAITING)
            continue;
        json_int_t refined = json_integer_value(source);
        history.likeliest = refined > most ? item : history.likeliest;
        most = refined > most ? refined : most;
        history.refined += (uint32_t)refined;
        history.count += item_count(item);
        history.causes++;
    }
    return history;
}

void shelf_dismiss(struct shelf *shelf, struct item *waiting)
{
    struct item *finding = shelf_history(shelf, waiting->name).likeliest;
    if (finding)
        item_add_count(finding, waiting);
    if (!finding || item_save(finding))
        discard(shelf, waiting);
}

static bool deserves_a_look(const struct item *item, struct history history)
{
    uint32_t doublings = 63 - (uint32_t)__builtin_clzll(history.count | 1);
    return place_for(item) == IN_FINDINGS && history.waiting < MAX_WAITING &&
           history.refined + history.waiting < CASES_PER_CAUSE * history.causes + doublings;
}

/* fuzz-opt goes on after crashes, so the process that stored a finding may have been damaged. */
static enum confirmation confirm(const struct campaign *campaign, const struct item *item,
                                 double deadline)
{
    const char *kind = item_text(item, "kind");
    bool is_doubtful = campaign->engine && !strcmp(campaign->target, "opt") &&
                       !strcmp(item_text(item, "target"), "opt") &&
                       (!strcmp(kind, "wrong-value") || !strcmp(kind, "invalid-output"));
    return is_doubtful ? confirm_finding(campaign, item->path, deadline) : CONFIRMED;
}

static void set_aside(struct shelf *shelf, struct item *item)
{
    char *path = format(UNCONFIRMED "%s", strrchr(item->path, '/'));
    if (make_directories(UNCONFIRMED))
        rename(item->path, path);
    free(path);
    discard(shelf, item);
}

/* Returns false if it stays among the arrivals. */
static bool take(struct shelf *shelf, const struct campaign *campaign, struct item *item,
                 double deadline)
{
    struct history history = shelf_history(shelf, item->name);
    const struct item *finding = find(shelf, item->name);
    if (history.likeliest && (!finding || finding->is_busy || !item_is_better(item, finding))) {
        if (deserves_a_look(item, history) && item_move(item, IN_WAITING))
            add(shelf, item);
        else
            shelf_dismiss(shelf, item);
        return true;
    }
    enum confirmation confirmation = confirm(campaign, item, deadline);
    if (confirmation == CONFIRMED)
        return publish(shelf, item);
    if (confirmation == NOT_CONFIRMED)
        set_aside(shelf, item);
    else
        item_free(item);
    return confirmation == NOT_CONFIRMED;
}

size_t shelf_take_arrivals(struct shelf *shelf, const struct campaign *campaign, double deadline)
{
    glob_t folders;
    if (glob(ARRIVALS "/*", 0, NULL, &folders) != 0)
        return 0;
    size_t left = 0;
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        struct item *item = item_read(folders.gl_pathv[i], IN_WAITING);
        left += item && !take(shelf, campaign, item, deadline);
    }
    globfree(&folders);
    return left;
}

bool shelf_replace(struct shelf *shelf, struct item *source, const char *folder)
{
    struct item *item = item_read(folder, IN_WAITING);
    if (!item)
        return false;
    item->attempts = source->attempts;
    if (item_is_raw(source))
        item_add_source(source, source->name, 1);
    if (source->place != IN_WAITING && !strcmp(source->name, item->name)) {
        bool saved = !source->was_joined || item_is_better(item, source)
                         ? item_exchange(source, item)
                         : item_save(source);
        item_free(item);
        return saved;
    }
    /* If others have come to share its signature, it stays for them. */
    bool stays = source->was_joined;
    json_object_set_new(item->json, "count",
                        json_integer(stays ? 1 : (json_int_t)item_count(source)));
    json_object_set_new(item->json, "sources",
                        stays ? json_object() : json_copy(item_sources(source)));
    if (!publish(shelf, item))
        return false;
    if (!stays)
        discard(shelf, source);
    return true;
}

void shelf_read(struct shelf *shelf)
{
    *shelf = (struct shelf){0};
    for (enum place place = 0; place < PLACES; place++) {
        char *pattern = format("%s/*", place_folders[place]);
        glob_t folders = {0};
        glob(pattern, 0, NULL, &folders);
        for (size_t i = 0; i < folders.gl_pathc; i++) {
            struct item *item = item_read(folders.gl_pathv[i], place);
            if (item)
                add(shelf, item);
        }
        globfree(&folders);
        free(pattern);
    }
}

void shelf_open(struct shelf *shelf)
{
    shelf_read(shelf);
    for (struct item *item = shelf->items; item; item = item->next)
        if (item->place != IN_WAITING && item->place != place_for(item))
            item_move(item, place_for(item));
}

void shelf_close(struct shelf *shelf)
{
    for (struct item *item; (item = shelf->items);) {
        shelf->items = item->next;
        item_free(item);
    }
}

size_t shelf_count(const struct shelf *shelf, enum place place)
{
    size_t count = 0;
    for (const struct item *item = shelf->items; item; item = item->next)
        count += item->place == place;
    return count;
}
