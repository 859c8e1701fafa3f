#include "cli/hunt/item.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *const place_folders[PLACES] = {FINDINGS, SUPPRESSED, WAITING};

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

json_t *item_sources(const struct item *item)
{
    return json_object_get(item->json, "sources");
}

void item_free(struct item *item)
{
    json_decref(item->json);
    free(item->path);
    free(item->name);
    free(item);
}

struct item *item_read(const char *folder, enum place place)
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
        if (!json_is_object(item_sources(item)))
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

bool item_save(const struct item *item)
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

bool item_move(struct item *item, enum place place)
{
    char *path = format("%s/%s", place_folders[place],
                        place == IN_WAITING ? strrchr(item->path, '/') + 1 : item->name);
    bool moved = make_directories(place_folders[place]) && rename(item->path, path) == 0;
    free(moved ? item->path : path);
    item->path = moved ? path : item->path;
    item->place = moved ? place : item->place;
    return moved;
}

void item_add_count(struct item *to, const struct item *from)
{
    uint64_t count = item_count(to) + item_count(from);
    json_object_set_new(to->json, "count", json_integer((json_int_t)count));
}

void item_add_source(struct item *to, const char *name, json_int_t refined)
{
    refined += json_integer_value(json_object_get(item_sources(to), name));
    json_object_set_new(item_sources(to), name, json_integer(refined));
}

bool item_is_better(const struct item *a, const struct item *b)
{
    if (item_is_raw(a) != item_is_raw(b))
        return item_is_raw(b);
    return a->size != b->size ? a->size < b->size : item_is_reduced(a) && !item_is_reduced(b);
}

bool item_exchange(struct item *finding, struct item *other)
{
    json_object_set(other->json, "sources", item_sources(finding));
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

bool item_join(struct item *finding, struct item *other)
{
    const char *name;
    json_t *refined;
    json_object_foreach (item_sources(other), name, refined)
        item_add_source(finding, name, json_integer_value(refined));
    item_add_count(finding, other);
    return item_is_better(other, finding) ? item_exchange(finding, other) : item_save(finding);
}
