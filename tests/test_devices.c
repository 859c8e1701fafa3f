/* Opens the drivers in Debian's mesa-vulkan-drivers. */
#include "harnesses/targets/vulkan_driver.h"
#include "tests/steps/cases.h"

static struct driver *lavapipe, *radv;

static void a_device_describes_itself(void **state)
{
    assert_non_null(lavapipe);
    json_t *description = driver_describe(lavapipe);
    const char *driver, *type, *first_feature;
    int can_run;
    assert_int_equal(json_unpack(description, "{ss ss sb s[s]}", "driver", &driver, "type", &type,
                                 "can_run", &can_run, "features", &first_feature),
                     0);
    assert_string_equal(driver, "llvmpipe");
    assert_string_equal(type, "cpu");
    assert_string_equal(first_feature, "robustBufferAccess");
    assert_true(can_run);
    json_decref(description);
}

static void a_wrong_choice_lists_the_right_ones(void **state)
{
    struct message why;
    assert_null(driver_open("Voodoo", &why));
    assert_non_null(strstr(why.text, "'Voodoo'"));
    assert_non_null(strstr(why.text, "'llvmpipe"));
    assert_null(driver_open_at(driver_count(&why), &why));
    assert_non_null(strstr(why.text, "choose from 0"));
}

/* Of a module that has subgroups, and no resources. */
static char *listing_on(const struct driver *driver)
{
    struct words module = words_of(module_from((struct module_text){
        3, "OpCapability GroupNonUniform", .header = COMPUTE("64"), .body = ""}));
    assert_null(driver_lacks_for_module(driver, module, "vulkan1.1"));
    VkShaderModuleCreateInfo shader = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = module.count * sizeof *module.at,
                                       .pCode = module.at};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    VkComputePipelineCreateInfo compute = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = driver_listing_flags(driver),
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"}};
    struct program program = {.stage = SpvExecutionModelGLCompute, .workgroup_size = {64, 1, 1}};
    driver_pin_subgroups(driver, module, &program, &compute.stage);
    VkPipeline pipeline;
    assert_false(vkCreateShaderModule(driver->device, &shader, NULL, &compute.stage.module));
    assert_false(vkCreatePipelineLayout(driver->device, &layout, NULL, &compute.layout));
    assert_false(
        vkCreateComputePipelines(driver->device, VK_NULL_HANDLE, 1, &compute, NULL, &pipeline));
    char *listing = driver_listing(driver, pipeline);
    vkDestroyPipeline(driver->device, pipeline, NULL);
    vkDestroyPipelineLayout(driver->device, compute.layout, NULL);
    vkDestroyShaderModule(driver->device, compute.stage.module, NULL);
    return listing;
}

static void a_device_may_give_no_listing(void **state)
{
    assert_non_null(lavapipe);
    assert_null(listing_on(lavapipe));
}

static void a_compiler_without_hardware_gives_a_listing(void **state)
{
    if (!radv)
        skip(); /* Mesa 26 has no RADV_FORCE_FAMILY */
    assert_false(driver_can_run(radv));
    char *listing = listing_on(radv);
    assert_non_null(listing);
    assert_non_null(strstr(listing, "\nVGPRs: "));
    assert_non_null(strstr(listing, "s_endpgm"));
    free(listing);
}

int main(void)
{
    struct message why;
    setenv("RADV_FORCE_FAMILY", "navi21", 1);
    lavapipe = driver_open("llvmpipe", &why);
    radv = driver_open("RADV", &why);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_describes_itself),
        cmocka_unit_test(a_wrong_choice_lists_the_right_ones),
        cmocka_unit_test(a_device_may_give_no_listing),
        cmocka_unit_test(a_compiler_without_hardware_gives_a_listing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
