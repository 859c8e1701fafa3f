/* From SPIR-V's image types to Vulkan's. */
#include "harnesses/targets/pipelines/plan.h"

VkFormat binding_format(const struct planned_binding *binding)
{
#define FAMILY(bits, suffix, kind)                                                                 \
    [SpvImageFormatR##bits##suffix] = VK_FORMAT_R##bits##_##kind,                                  \
    [SpvImageFormatRg##bits##suffix] = VK_FORMAT_R##bits##G##bits##_##kind,                        \
    [SpvImageFormatRgba##bits##suffix] = VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind
    static const VkFormat formats[] = {
        FAMILY(32, f, SFLOAT),
        FAMILY(16, f, SFLOAT),
        FAMILY(16, , UNORM),
        FAMILY(8, , UNORM),
        FAMILY(16, Snorm, SNORM),
        FAMILY(8, Snorm, SNORM),
        FAMILY(32, i, SINT),
        FAMILY(16, i, SINT),
        FAMILY(8, i, SINT),
        FAMILY(32, ui, UINT),
        FAMILY(16, ui, UINT),
        FAMILY(8, ui, UINT),
        [SpvImageFormatR11fG11fB10f] = VK_FORMAT_B10G11R11_UFLOAT_PACK32,
        [SpvImageFormatRgb10A2] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
        [SpvImageFormatRgb10a2ui] = VK_FORMAT_A2B10G10R10_UINT_PACK32,
    };
#undef FAMILY
    SpvImageFormat format = image_format_of(bound_image(binding));
    if (binding->variable->compares)
        return bound_image(binding)->format ? VK_FORMAT_UNDEFINED : VK_FORMAT_D32_SFLOAT;
    return format < COUNT_OF(formats) ? formats[format] : VK_FORMAT_UNDEFINED;
}

VkFormat location_format(const struct planned_location *location)
{
    static const VkFormat formats[][3] = {
        {VK_FORMAT_R16G16B16A16_UINT, VK_FORMAT_R16G16B16A16_SINT, VK_FORMAT_R16G16B16A16_SFLOAT},
        {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R32G32B32A32_SFLOAT},
    };
    const struct type *type = location->scalar;
    if (type->width != 16 && type->width != 32)
        return VK_FORMAT_UNDEFINED;
    return formats[type->width / 32][type_is_float(type) ? 2 : type->is_signed];
}

VkImageCreateInfo binding_image_info(const struct planned_binding *binding)
{
    struct image_shape shape = image_shape_of(bound_image(binding));
    VkImageUsageFlags usage = binding->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                  ? VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                              : binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                  ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                  : VK_IMAGE_USAGE_SAMPLED_BIT;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = bound_image(binding)->dim == SpvDimCube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_1D + shape.axes - 1,
        .format = binding_format(binding),
        .extent = {shape.size[0], shape.axes > 1 ? shape.size[1] : 1,
                   shape.axes > 2 ? shape.size[2] : 1},
        .mipLevels = shape.levels,
        .arrayLayers = shape.axes < 3 ? shape.size[shape.axes] : 1,
        .samples = shape.samples,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
}

bool driver_takes_image(const struct driver *driver, const struct planned_binding *binding)
{
    const struct type *image = bound_image(binding);
    struct image_shape shape = image_shape_of(image);
    if (!shape.axes || !binding_format(binding) ||
        (texel_format(image_format_of(image)).kind < TEXEL_SINT) != type_is_float(image->element) ||
        (image->is_multisampled &&
         (image->is_storage_image || shape.axes != 2 || image->dim == SpvDimCube)))
        return false;
    if (image->dim == SpvDimBuffer) {
        VkFormatProperties format;
        vkGetPhysicalDeviceFormatProperties(driver->physical, binding_format(binding), &format);
        /* Both, since the driver's one buffer has both usages. */
        return format.bufferFeatures & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT &&
               format.bufferFeatures & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
    }
    VkImageCreateInfo info = binding_image_info(binding);
    VkImageFormatProperties most;
    return !vkGetPhysicalDeviceImageFormatProperties(driver->physical, info.format, info.imageType,
                                                     info.tiling, info.usage, info.flags, &most) &&
           most.sampleCounts & info.samples && most.maxMipLevels >= info.mipLevels &&
           most.maxArrayLayers >= info.arrayLayers &&
           (image->dim != SpvDimCube || !image->is_arrayed ||
            driver_offers(driver, "imageCubeArray"));
}
