/* An ICD that wraps the one in the library PLANT_LIBRARY, and gives it the fault that PLANT names.
 * It strikes modules that have an exclusive or, and from PLANT_LEAST to PLANT_MOST words. */
#include "harnesses/support/clock.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_icd.h>

enum {
    HEADER_WORDS = 5,
    LEAKED_BYTES = 150 << 20,
    SLOW_SECONDS = 2,
    RIVALS = 7,
};

void planted_crash(void);

static PFN_vkGetDeviceProcAddr real_device_address;
static PFN_vkCreateShaderModule real_create_shader;
static PFN_vkQueueSubmit real_submit;
static bool is_lost;

static bool is_planted(const char *fault)
{
    const char *planted = getenv("PLANT");
    return planted && !strcmp(planted, fault);
}

static size_t number_or(const char *variable, size_t otherwise)
{
    const char *text = getenv(variable);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

__attribute__((noinline)) void planted_crash(void)
{
    static int *volatile nowhere;
    fputs("last words\n", stderr);
    *nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
}

/* The process ends once it has leaked more than a worker should be let to. */
static void leak(void)
{
    static void *volatile leaked;
    static int times;
    fprintf(stderr, "leak %d\n", ++times);
    if (times > 6 || !(leaked = malloc(LEAKED_BYTES)))
        abort();
    memset(leaked, 1, LEAKED_BYTES);
}

/* It tells a test which process it is in. */
static void hang(void)
{
    dprintf(open("hanging.new", O_CREAT | O_WRONLY | O_TRUNC, 0600), "%d", getpid());
    rename("hanging.new", "hanging");
    for (;;)
        pause();
}

static void spin_until(clockid_t clock, double end)
{
    while (seconds_on(clock) < end)
        continue;
}

/* As on a busy machine: other processes take most of its one processor. */
static void starve(void)
{
    cpu_set_t all;
    cpu_set_t one = {0};
    sched_getaffinity(0, sizeof all, &all);
    CPU_SET((size_t)sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    double end = now() + SLOW_SECONDS;
    for (int i = 0; i < RIVALS; i++) {
        if (fork() == 0) {
            spin_until(CLOCK_MONOTONIC, end);
            _exit(0);
        }
    }
    spin_until(CLOCK_MONOTONIC, end);
    sched_setaffinity(0, sizeof all, &all);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int recurse(const volatile int *depth)
{
    volatile int deeper = *depth + 1;
    return deeper < 0 ? 0 : recurse(&deeper) + deeper;
}

static void strike(void)
{
    if (is_planted("crash") ||
        (is_planted("crash-once") && open("crashed", O_CREAT | O_EXCL, 0600) >= 0))
        planted_crash();
    if (is_planted("leak"))
        leak();
    if (is_planted("overflow"))
        recurse(&(int){0});
    is_lost = is_planted("lost");
    if (is_planted("hang"))
        hang();
    if (is_planted("starve"))
        starve();
    if (is_planted("sleep"))
        sleep(SLOW_SECONDS);
    if (is_planted("spin"))
        spin_until(CLOCK_PROCESS_CPUTIME_ID, SLOW_SECONDS);
}

static VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *shader)
{
    size_t count = info->codeSize / sizeof(uint32_t);
    if (count < number_or("PLANT_LEAST", 0) || count > number_or("PLANT_MOST", count))
        return real_create_shader(device, info, allocator, shader);
    VkShaderModuleCreateInfo planted = *info;
    uint32_t *words = malloc(info->codeSize);
    if (!words)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    planted.pCode = memcpy(words, info->pCode, info->codeSize);
    bool has_xor = false;
    for (size_t at = HEADER_WORDS; at < count; at += words[at] >> SpvWordCountShift) {
        if ((words[at] & SpvOpCodeMask) != SpvOpBitwiseXor)
            continue;
        has_xor = true;
        if (is_planted("wrong"))
            words[at] -= SpvOpBitwiseXor - SpvOpBitwiseOr;
    }
    if (has_xor)
        strike();
    VkResult result = real_create_shader(device, &planted, allocator, shader);
    free(words);
    return result;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence)
{
    return is_lost ? VK_ERROR_DEVICE_LOST : real_submit(queue, count, work, fence);
}

static PFN_vkVoidFunction device_address(VkDevice device, const char *name)
{
    PFN_vkVoidFunction real = real_device_address(device, name);
    if (!strcmp(name, "vkCreateShaderModule")) {
        real_create_shader = (PFN_vkCreateShaderModule)real;
        return (PFN_vkVoidFunction)create_shader;
    }
    if (!strcmp(name, "vkQueueSubmit")) {
        real_submit = (PFN_vkQueueSubmit)real;
        return (PFN_vkVoidFunction)submit;
    }
    return real;
}

static void *real_symbol(const char *name)
{
    void *library = dlopen(getenv("PLANT_LIBRARY"), RTLD_NOW);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        _Exit(1);
    }
    return dlsym(library, name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *pVersion)
{
    PFN_vkNegotiateLoaderICDInterfaceVersion real;
    *(void **)&real = real_symbol(__func__);
    return real(pVersion);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *pName)
{
    PFN_vkGetInstanceProcAddr real;
    *(void **)&real = real_symbol(__func__);
    PFN_vkVoidFunction function = real(instance, pName);
    if (!function || strcmp(pName, "vkGetDeviceProcAddr") != 0)
        return function;
    real_device_address = (PFN_vkGetDeviceProcAddr)function;
    return (PFN_vkVoidFunction)device_address;
}
