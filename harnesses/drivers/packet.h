/* What passes between a worker and its parent: fields of bytes, each after its size. Both are of
 * one build, so a struct without pointers may be a field. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zero is empty. It keeps its memory for the next. */
struct packet {
    uint8_t *bytes;
    size_t size, capacity;
    size_t done; /* how much has been sent, received or taken */
};

enum transfer {
    TRANSFER_WHOLE,
    TRANSFER_PENDING, /* the socket does not block, and is not ready */
    TRANSFER_BROKEN,
};

void packet_clear(struct packet *packet);
void packet_free(struct packet *packet);
void packet_put(struct packet *packet, const void *data, size_t size);
void packet_put_text(struct packet *packet, const char *text);
/* The next field, aligned to 8 and followed by a NUL; an empty one past the last. */
void *packet_take(struct packet *packet, size_t *size);
char *packet_take_text(struct packet *packet);
/* Fills what the field lacks with zeros. */
void packet_take_into(struct packet *packet, void *data, size_t size);

/* Each goes on where it stopped. To receive, start with a clear packet. */
enum transfer packet_send(struct packet *packet, int socket);
enum transfer packet_receive(struct packet *packet, int socket);
