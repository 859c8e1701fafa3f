#include "harnesses/drivers/statistics.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

struct driver_statistics *driver_statistics(void)
{
    static struct driver_statistics own;
    static struct driver_statistics *chosen;
    if (chosen)
        return chosen;
    chosen = &own;
    const char *path = getenv(STATISTICS_VARIABLE);
    int file = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (file < 0)
        return chosen;
    void *shared = posix_fallocate(file, 0, sizeof own) != 0
                       ? MAP_FAILED
                       : mmap(NULL, sizeof own, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    chosen = shared == MAP_FAILED ? &own : shared;
    return chosen;
}
