/* Preloaded before the Vulkan loader, this makes any driver miscompile: in a module of more than
 * PLANT words, every exclusive or is an inclusive one. With PLANT=crash, it crashes. */
#include <dlfcn.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static void plant(uint32_t *words, size_t count)
{
    const char *most = getenv("PLANT");
    if (most && !strcmp(most, "crash"))
        abort();
    if (!most || count <= strtoul(most, NULL, 10))
        return;
    for (size_t at = 5; at < count; at += words[at] >> SpvWordCountShift)
        if ((words[at] & SpvOpCodeMask) == SpvOpBitwiseXor)
            words[at] -= SpvOpBitwiseXor - SpvOpBitwiseOr;
}

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *pCreateInfo,
                              const VkAllocationCallbacks *pAllocator,
                              VkShaderModule *pShaderModule)
{
    VkShaderModuleCreateInfo planted = *pCreateInfo;
    uint32_t *words = malloc(planted.codeSize);
    if (!words)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    planted.pCode = memcpy(words, planted.pCode, planted.codeSize);
    plant(words, planted.codeSize / sizeof *words);
    PFN_vkCreateShaderModule real;
    *(void **)&real = dlsym(RTLD_NEXT, "vkCreateShaderModule");
    VkResult result = real(device, &planted, pAllocator, pShaderModule);
    free(words);
    return result;
}
