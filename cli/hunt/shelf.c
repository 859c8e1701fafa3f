/* A finding's `sources` names each raw signature that led to it, with how many of its cases were
 * refined into it. A kill between two steps may count a case twice, but never loses one. */
#include "cli/hunt/shelf.h"

#include "cli/hunt/crashes.h"
#include "harnesses/suppression.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define TRASH WORK "/trash"

enum {
    MAX_WAITING = 4,     /* for one raw signature */
    CASES_PER_CAUSE = 3, /* a raw signature that has shown several causes may have more */
};

static const char *const places[PLACES] = {FINDINGS, SUPPRESSED, WAITING};

const char *item_text(const struct item *item, const char *key)
{
    const char *text = json_string_value(json_object_get(item->json, key));
    return text ? text : "";
}

uint64_t item_count(const struct item *item)
{
    json_int_t count = json_integer_value(json_object_get(item->json, "count"));
    return count > 0 ? (uint64_t)count : 1;
}

bool item_is_raw(const struct item *item)
{
    return !json_object_get(item->json, "reduced");
}

bool item_is_reduced(const struct item *item)
{
    return json_is_true(json_object_get(item->json, "reduced"));
}

static json_t *sources_of(const struct item *item)
{
    return json_object_get(item->json, "sources");
}

static void item_free(struct item *item)
{
    json_decref(item->json);
    free(item->path);
    free(item->name);
    free(item);
}

/* NULL if the folder holds no finding. */
static struct item *item_read(const char *folder, enum place place)
{
    char *json = format("%s/finding.json", folder);
    char *module = format("%s/module.spv", folder);
    struct item *item = must(calloc(1, sizeof *item));
    *item = (struct item){
        .path = format("%s", folder), .json = json_load_file(json, 0, NULL), .place = place};
    struct finding key = {.kind = item_text(item, "kind"),
                          .target = item_text(item, "target"),
                          .signature = item_text(item, "signature")};
    item->name = finding_name(&key);
    struct stat status;
    if (*key.kind && !strchr(item->name, '/') && stat(module, &status) == 0) {
        item->size = (size_t)status.st_size;
        if (!json_is_object(sources_of(item)))
            json_object_set_new(item->json, "sources", json_pack("{si}", item->name, 0));
    } else {
        item_free(item);
        item = NULL;
    }
    free(module);
    free(json);
    return item;
}

static bool succeeded(bool success, const char *path)
{
    if (!success)
        note_write_failure(path);
    return success;
}

static bool item_save(const struct item *item)
{
    char *path = format("%s/finding.json", item->path);
    char *json = must(json_dumps(item->json, JSON_INDENT(2)));
    char *text = format("%s\n", json);
    bool saved = succeeded(write_file(path, text, strlen(text)), path);
    free(text);
    free(json);
    free(path);
    return saved;
}

/* Only waiting cases share a signature, so only they keep the name that they came with. */
static bool item_move(struct item *item, enum place place)
{
    char *path = format("%s/%s", places[place],
                        place == IN_WAITING ? strrchr(item->path, '/') + 1 : item->name);
    bool moved = make_directories(places[place]) && rename(item->path, path) == 0;
    free(moved ? item->path : path);
    item->path = moved ? path : item->path;
    item->place = moved ? place : item->place;
    return moved;
}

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

static void add_count(struct item *to, const struct item *from)
{
    uint64_t count = item_count(to) + item_count(from);
    json_object_set_new(to->json, "count", json_integer((json_int_t)count));
}

static void add_source(struct item *to, const char *name, json_int_t refined)
{
    refined += json_integer_value(json_object_get(sources_of(to), name));
    json_object_set_new(sources_of(to), name, json_integer(refined));
}

static bool is_better(const struct item *a, const struct item *b)
{
    if (item_is_raw(a) != item_is_raw(b))
        return item_is_raw(b);
    return a->size != b->size ? a->size < b->size : item_is_reduced(a) && !item_is_reduced(b);
}

/* The finding takes the other's module and files, and the other is left with the old ones. */
static bool exchange(struct item *finding, struct item *other)
{
    json_object_set(other->json, "sources", sources_of(finding));
    json_object_set_new(other->json, "count", json_integer((json_int_t)item_count(finding)));
    if (!item_save(other))
        return false;
    if (renameat2(AT_FDCWD, other->path, AT_FDCWD, finding->path, RENAME_EXCHANGE) != 0) {
        /* Some file systems cannot. From ARRIVALS, the next start would take the old one back. */
        char *aside = format(ARRIVALS "/%s.replaced", finding->name);
        bool moved = rename(finding->path, aside) == 0 && rename(other->path, finding->path) == 0 &&
                     rename(aside, other->path) == 0;
        free(aside);
        if (!succeeded(moved, finding->path))
            return false;
    }
    json_decref(finding->json);
    finding->json = json_incref(other->json);
    finding->size = other->size;
    return true;
}

static bool join(struct item *finding, struct item *other)
{
    const char *name;
    json_t *refined;
    json_object_foreach (sources_of(other), name, refined)
        add_source(finding, name, json_integer_value(refined));
    add_count(finding, other);
    return is_better(other, finding) ? exchange(finding, other) : item_save(finding);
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
    if (finding && join(finding, item)) {
        finding->was_joined |= !item_is_raw(item);
        discard(shelf, item);
        return true;
    }
    json_object_set_new(item->json, "count", json_integer((json_int_t)item_count(item)));
    if (!finding && item_save(item) && succeeded(item_move(item, place_for(item)), item->path)) {
        add(shelf, item);
        return true;
    }
    item_free(item);
    return false;
}

struct history shelf_history(const struct shelf *shelf, const char *name)
{
    struct history history = {0};
    json_int_t most = -1;
    for (struct item *item = shelf->items; item; item = item->next) {
        const json_t *source = json_object_get(sources_of(item), name);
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
        add_count(finding, waiting);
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
    if (history.likeliest && (!finding || finding->is_busy || !is_better(item, finding))) {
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
        add_source(source, source->name, 1);
    if (source->place != IN_WAITING && !strcmp(source->name, item->name)) {
        bool saved = !source->was_joined || is_better(item, source) ? exchange(source, item)
                                                                    : item_save(source);
        item_free(item);
        return saved;
    }
    /* If others have come to share its signature, it stays for them. */
    bool stays = source->was_joined;
    json_object_set_new(item->json, "count",
                        json_integer(stays ? 1 : (json_int_t)item_count(source)));
    json_object_set_new(item->json, "sources",
                        stays ? json_object() : json_copy(sources_of(source)));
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
        char *pattern = format("%s/*", places[place]);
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
