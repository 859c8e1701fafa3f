pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# Tests run in the build folder, where they find the seeds and the programs.
function(spvmut_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${PROJECT_BINARY_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 400 ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/scripts")
endfunction()

add_library(test-support STATIC support.c steps/cases.c)
target_link_libraries(test-support PUBLIC spvmut-cli spvmut-vulkan PkgConfig::cmocka)
file(GLOB c_tests CONFIGURE_DEPENDS test_*.c steps/test_*.c)
foreach(source IN LISTS c_tests)
  get_filename_component(program "${source}" NAME_WE)
  string(REGEX REPLACE "^test_" "" name "${program}")
  add_executable(${program} "${source}")
  target_link_libraries(${program} PRIVATE test-support)
  spvmut_add_test(${name} ${program})
endforeach()
set_property(TEST devices operations APPEND PROPERTY ENVIRONMENT
             "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")
target_sources(test_rules PRIVATE rules.c)
target_sources(test_operations PRIVATE operation_cases.c)
target_sources(test_structure PRIVATE graph_trial.c)
set_property(TEST pipelines APPEND PROPERTY ENVIRONMENT
             VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
             "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")
set_property(TEST pipelines PROPERTY FAIL_REGULAR_EXPRESSION "Validation Error")
target_link_libraries(test_engines PRIVATE spirv-mutate-libfuzzer ${CMAKE_DL_LIBS})

if(CMAKE_C_COMPILER_ID MATCHES Clang)
  add_library(planted-counted MODULE planted/counted.c)
  target_compile_options(planted-counted PRIVATE -O0 -fno-sanitize=all -fsanitize-coverage=inline-8bit-counters)
  add_executable(driver-coverage driver_coverage.c)
  target_link_libraries(driver-coverage PRIVATE test-support spvmut-driver-coverage)
  spvmut_add_test(driver_coverage driver-coverage $<TARGET_FILE:planted-counted>)
endif()

set(unittest Python3::Interpreter -B -m unittest)
foreach(name amber check cli no_driver run)
  spvmut_add_test(${name} ${unittest} test_${name})
endforeach()

# A sanitizer's runtime must load first, so it cannot run beside a preloaded fault; and hunts
# have a fixed time, which a slow build would not fill.
if(SPVMUT_HAS_LIBFUZZER AND SPVMUT_AFL_DRIVER AND NOT SPVMUT_SANITIZE)
  add_library(planted-driver MODULE planted/driver.c)
  target_link_libraries(planted-driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
  target_include_directories(planted-driver SYSTEM PRIVATE "${SPVMUT_SPIRV_HEADERS}")

  spvmut_add_harness(planted-opt opt planted/optimizer.c)
  foreach(suffix "" -afl)
    target_link_options(planted-opt${suffix} PRIVATE -Wl,--wrap=optimize)
    set_target_properties(planted-opt${suffix} PROPERTIES OUTPUT_NAME fuzz-opt${suffix}
                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/planted/bin")
  endforeach()
  spvmut_add_harness(planted-val val planted/validator.c)
  foreach(suffix "" -afl)
    target_link_options(planted-val${suffix} PRIVATE -Wl,--wrap=validate,--wrap=disassemble)
    set_target_properties(planted-val${suffix} PROPERTIES OUTPUT_NAME fuzz-val${suffix}
                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/planted/bin")
  endforeach()
  spvmut_add_test(validator ${unittest} test_validator)
  spvmut_add_test(harnesses ${unittest} test_harnesses)
  spvmut_add_test(hunt ${unittest} test_hunt)
  set_tests_properties(hunt PROPERTIES RUN_SERIAL ON)
endif()

foreach(name agreement oracle passes pipelines speed steps validity verdicts)
  add_executable(bench-${name} bench/${name}.c)
  target_link_libraries(bench-${name} PRIVATE spvmut-cli ${CMAKE_DL_LIBS})
endforeach()
target_sources(bench-validity PRIVATE bench/grades.c)
target_sources(bench-verdicts PRIVATE bench/grades.c)
add_executable(bench-rules bench/rules.c rules.c)
target_link_libraries(bench-rules PRIVATE spvmut-cli)
add_executable(bench-graphs bench/graphs.c graph_trial.c)
target_link_libraries(bench-graphs PRIVATE test-support)
