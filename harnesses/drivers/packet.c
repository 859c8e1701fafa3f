#include "harnesses/drivers/packet.h"

#include "harnesses/support/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum {
    SIZE_BYTES = sizeof(uint64_t), /* a packet starts with its own size too */
    FIRST_READ_BYTES = 1 << 16,
    MAX_PACKET_BYTES = 1 << 30,
};

static void reserve(struct packet *packet, size_t size)
{
    if (size > packet->capacity)
        packet->bytes = must(realloc(packet->bytes, packet->capacity = 2 * size));
}

static uint64_t size_at(const struct packet *packet, size_t offset)
{
    uint64_t size;
    memcpy(&size, packet->bytes + offset, sizeof size);
    return size;
}

static size_t field_bytes(size_t size)
{
    return SIZE_BYTES + (size | 7) + 1;
}

void packet_clear(struct packet *packet)
{
    reserve(packet, FIRST_READ_BYTES);
    packet->size = SIZE_BYTES;
    packet->done = 0;
}

void packet_free(struct packet *packet)
{
    free(packet->bytes);
}

void packet_put(struct packet *packet, const void *data, size_t size)
{
    reserve(packet, packet->size + field_bytes(size));
    uint8_t *field = packet->bytes + packet->size;
    packet->size += field_bytes(size);
    memset(packet->bytes + packet->size - 8, 0, 8);
    memcpy(field, &(uint64_t){size}, SIZE_BYTES);
    if (size)
        memcpy(field + SIZE_BYTES, data, size);
}

void packet_put_text(struct packet *packet, const char *text)
{
    packet_put(packet, text, text ? strlen(text) : 0);
}

void *packet_take(struct packet *packet, size_t *size)
{
    static uint64_t empty;
    size_t left = packet->size - packet->done;
    *size = left > SIZE_BYTES ? size_at(packet, packet->done) : 0;
    if (*size >= left || field_bytes(*size) > left) {
        *size = 0;
        return &empty;
    }
    uint8_t *field = packet->bytes + packet->done + SIZE_BYTES;
    field[*size] = '\0';
    packet->done += field_bytes(*size);
    return field;
}

char *packet_take_text(struct packet *packet)
{
    return packet_take(packet, &(size_t){0});
}

void packet_take_into(struct packet *packet, void *data, size_t size)
{
    size_t found;
    const void *field = packet_take(packet, &found);
    memcpy(memset(data, 0, size), field, found < size ? found : size);
}

static enum transfer stopped(ssize_t result)
{
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? TRANSFER_PENDING : TRANSFER_BROKEN;
}

enum transfer packet_send(struct packet *packet, int socket)
{
    memcpy(packet->bytes, &(uint64_t){packet->size}, SIZE_BYTES);
    while (packet->done < packet->size) {
        ssize_t sent =
            send(socket, packet->bytes + packet->done, packet->size - packet->done, MSG_NOSIGNAL);
        if (sent <= 0)
            return stopped(sent);
        packet->done += (size_t)sent;
    }
    return TRANSFER_WHOLE;
}

/* The two sides take turns, so a read never reaches into the next packet. */
enum transfer packet_receive(struct packet *packet, int socket)
{
    while (packet->done < packet->size) {
        ssize_t got =
            recv(socket, packet->bytes + packet->done, packet->capacity - packet->done, 0);
        if (got <= 0)
            return stopped(got);
        packet->done += (size_t)got;
        packet->size = packet->done < SIZE_BYTES ? SIZE_BYTES : size_at(packet, 0);
        if (packet->size < SIZE_BYTES || packet->size > MAX_PACKET_BYTES)
            return TRANSFER_BROKEN;
        reserve(packet, packet->size);
    }
    packet->done = SIZE_BYTES;
    return TRANSFER_WHOLE;
}
