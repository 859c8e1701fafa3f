cmake_minimum_required(VERSION 3.24)

# libFuzzer comes with clang, so that is the compiler unless the user names another.
if(NOT CMAKE_C_COMPILER AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CC} AND NOT DEFINED ENV{CXX})
  find_program(SPVMUT_CLANG clang)
  find_program(SPVMUT_CLANGXX clang++)
  if(SPVMUT_CLANG AND SPVMUT_CLANGXX)
    set(CMAKE_C_COMPILER "${SPVMUT_CLANG}" CACHE FILEPATH "C compiler")
    set(CMAKE_CXX_COMPILER "${SPVMUT_CLANGXX}" CACHE FILEPATH "C++ compiler")
  endif()
endif()

project(spirv-mutate VERSION 0.3.0 LANGUAGES C CXX)

option(SPVMUT_TESTS "Build the tests and benchmarks" OFF)
option(SPVMUT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SPVMUT_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(SPVMUT_DATA_DIRECTORY "${PROJECT_BINARY_DIR}/share/spirv-mutate")

include_directories("${PROJECT_SOURCE_DIR}")
add_compile_definitions(_GNU_SOURCE)
# Callbacks share one signature, and designated initializers leave out what is zero.
add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla
  -Wno-unused-parameter -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<BOOL:${SPVMUT_WERROR}>:-Werror>")
if(SPVMUT_SANITIZE)
  add_compile_definitions(SPVMUT_EXACT_ARENA)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(mutator)
find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)
add_subdirectory(harnesses)
add_subdirectory(cli)
add_subdirectory(seeds)
add_subdirectory(dictionaries)
if(SPVMUT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
