find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter GLOBAL)
find_path(SPVMUT_SPIRV_HEADERS spirv/unified1/spirv.core.grammar.json REQUIRED)
find_path(SPVMUT_XXHASH_HEADERS xxhash.h REQUIRED)

add_custom_command(
  OUTPUT grammar_tables.c
  COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/generate_tables.py"
          "${SPVMUT_SPIRV_HEADERS}/spirv/unified1" grammar_tables.c
  DEPENDS ../scripts/generate_tables.py ../scripts/grammar.py
          "${SPVMUT_SPIRV_HEADERS}/spirv/unified1/spirv.core.grammar.json"
  VERBATIM)

set(CMAKE_C_VISIBILITY_PRESET hidden)

file(GLOB sources CONFIGURE_DEPENDS *.c ir/*.c analysis/*.c edit/*.c profiles/*.c steps/*.c steps/*/*.c)
add_library(spvmut-objects OBJECT ${sources} grammar_tables.c)
target_include_directories(spvmut-objects PUBLIC include)
target_include_directories(spvmut-objects SYSTEM PUBLIC "${SPVMUT_SPIRV_HEADERS}" "${SPVMUT_XXHASH_HEADERS}")

# For the project's own programs, which also use what is behind the public header.
add_library(spvmut-internal STATIC)
target_link_libraries(spvmut-internal PUBLIC spvmut-objects)

add_library(spirv-mutate-shared SHARED $<TARGET_OBJECTS:spvmut-objects>)

# One object in which only the public names are global, so that ours never clash with a target's.
add_custom_command(
  OUTPUT spvmut.o
  COMMAND "${CMAKE_LINKER}" -r $<TARGET_OBJECTS:spvmut-objects> -o spvmut.o
  COMMAND "${CMAKE_OBJCOPY}" --localize-hidden spvmut.o
  DEPENDS spvmut-objects $<TARGET_OBJECTS:spvmut-objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(spirv-mutate-static STATIC spvmut.o)

foreach(library spirv-mutate-shared spirv-mutate-static)
  target_include_directories(${library} INTERFACE include)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME spirv-mutate LINKER_LANGUAGE C
                        ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
endforeach()

add_library(spirv-mutate-afl MODULE engines/afl.c engines/engine.c)
target_link_libraries(spirv-mutate-afl PRIVATE spirv-mutate-static)

# Whatever links this gets the entry point as an object, which no linker can leave out.
add_library(spvmut-libfuzzer-objects OBJECT engines/libfuzzer.c engines/engine.c)
add_library(spirv-mutate-libfuzzer INTERFACE)
target_sources(spirv-mutate-libfuzzer INTERFACE $<TARGET_OBJECTS:spvmut-libfuzzer-objects>)
target_link_libraries(spirv-mutate-libfuzzer INTERFACE spirv-mutate-static)
