#include "harnesses/drivers/job.h"

struct job job_for_trial(const struct trial *trial, const char *env, bool runs)
{
    struct job job = {trial->module, env, trial->options.program, runs ? &trial->launch : NULL};
    job.options.specializations = trial->program.specializations;
    job.options.varied_by = NULL;
    job.options.on_device = trial->options.on_device;
    return job;
}

/* Structs go whole, and what they point to follows. */
void job_put(struct packet *packet, const struct job *job)
{
    const specialization_list *values = &job->options.specializations;
    packet_clear(packet);
    packet_put(packet, job, sizeof *job);
    packet_put(packet, job->module.at, job->module.count * sizeof *job->module.at);
    packet_put_text(packet, job->env);
    packet_put_text(packet, job->options.entry_point);
    packet_put(packet, values->at, values->count * sizeof *values->at);
    const struct launch *launch = job->launch;
    if (!launch)
        return;
    packet_put(packet, launch, sizeof *launch);
    packet_put(packet, launch->buffers.at, launch->buffers.count * sizeof *launch->buffers.at);
    for (uint32_t i = 0; i < launch->buffers.count; i++)
        packet_put(packet, launch->buffers.at[i].bytes, launch->buffers.at[i].size);
}

static struct launch *take_launch(struct packet *packet, struct arena *arena)
{
    size_t size;
    struct launch *launch = packet_take(packet, &size);
    const struct buffer *sent = packet_take(packet, &size);
    struct launch as_sent = *launch;
    as_sent.buffers.at = (struct buffer *)sent;
    launch->buffers.at = arena_array(arena, struct buffer, launch->buffers.count);
    launch->buffers.capacity = launch->buffers.count;
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        struct buffer *buffer = &launch->buffers.at[i];
        ptrdiff_t first = launch_first_alias(&as_sent, &sent[i]) - sent;
        uint8_t *bytes = packet_take(packet, &size);
        *buffer = sent[i];
        buffer->bytes = first < i ? launch->buffers.at[first].bytes : bytes;
        buffer->undefined = NULL;
    }
    return launch;
}

struct job job_take(struct packet *packet, struct arena *arena)
{
    struct job job;
    size_t size;
    packet_take_into(packet, &job, sizeof job);
    job.module.at = packet_take(packet, &size);
    job.env = packet_take_text(packet);
    const char *entry_point = packet_take_text(packet);
    job.options.entry_point = job.options.entry_point ? entry_point : NULL;
    job.options.specializations.at = packet_take(packet, &size);
    job.options.specializations.capacity = job.options.specializations.count;
    job.launch = job.launch ? take_launch(packet, arena) : NULL;
    return job;
}
