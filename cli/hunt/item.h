/* One finding, or one case of it, in a hunt's folder. */
#pragma once

#include "cli/hunt/campaign.h"

enum place {
    IN_FINDINGS,
    IN_SUPPRESSED,
    IN_WAITING,
    PLACES
};

struct item {
    struct item *next;
    char *path;
    char *name; /* from its signature */
    json_t *json;
    size_t size; /* of its module */
    enum place place;

    /* For this run of the command. */
    uint32_t attempts;
    bool is_busy;
    bool was_joined; /* by a refined case, since it became busy */
};

extern const char *const place_folders[PLACES];

const char *item_text(const struct item *item, const char *key);
uint64_t item_count(const struct item *item);
bool item_is_raw(const struct item *item);
bool item_is_reduced(const struct item *item);

json_t *item_sources(const struct item *item);
void item_free(struct item *item);
/* NULL if the folder holds no finding. */
struct item *item_read(const char *folder, enum place place);
bool item_save(const struct item *item);
/* Only waiting cases share a signature, so only they keep the name that they came with. */
bool item_move(struct item *item, enum place place);
void item_add_count(struct item *to, const struct item *from);
void item_add_source(struct item *to, const char *name, json_int_t refined);
bool item_is_better(const struct item *a, const struct item *b);
/* The finding takes the other's module and files, and the other is left with the old ones. */
bool item_exchange(struct item *finding, struct item *other);
bool item_join(struct item *finding, struct item *other);
