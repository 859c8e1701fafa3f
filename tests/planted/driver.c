/* Preloaded before the Vulkan loader, this makes any driver miscompile: a select on a constant
 * condition takes the wrong side. */
#include <dlfcn.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

static void plant(uint32_t *words, size_t count)
{
    uint32_t constant_true = 0;
    for (size_t at = 5; at < count; at += words[at] >> SpvWordCountShift) {
        uint32_t *inst = words + at;
        if ((inst[0] & SpvOpCodeMask) == SpvOpConstantTrue)
            constant_true = inst[2];
        if ((inst[0] & SpvOpCodeMask) == SpvOpSelect && inst[3] == constant_true)
            inst[4] = inst[5];
    }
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
