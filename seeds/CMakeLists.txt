# Each seed names its environment in an "env:" comment; GLSL may add "glslang:" flags. Those in
# defined/ are sealed with the promise that they are defined for all inputs (see docs/harnesses.md).
find_program(SPVMUT_GLSLANG NAMES glslangValidator glslang REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*)
file(MAKE_DIRECTORY "${SPVMUT_DATA_DIRECTORY}/seeds")
foreach(source IN LISTS sources)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(READ "${source}" text)
  if(NOT text MATCHES "env: ([a-z0-9.]+)")
    message(FATAL_ERROR "seeds/${source} names no environment")
  endif()
  set(env "${CMAKE_MATCH_1}")
  string(REPLACE "/" "-" name "${source}")
  string(REGEX REPLACE "\\.spvasm$" "" name "${name}")
  set(seed "${SPVMUT_DATA_DIRECTORY}/seeds/${name}.spv")

  set(module "${source}")
  set(compile "")
  if(NOT source MATCHES "\\.spvasm$")
    set(flags -g0)
    if(text MATCHES "glslang: ([^\n]+)")
      separate_arguments(flags UNIX_COMMAND "${CMAKE_MATCH_1}")
    endif()
    string(REPLACE "spv" ";--target-env;spirv" glslang_env "${env}")
    set(module "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
    set(compile COMMAND "${SPVMUT_GLSLANG}" -V --quiet --target-env ${glslang_env} ${flags}
                "${source}" -o "${module}")
  endif()
  set(promise "")
  if(source MATCHES "^defined/")
    set(promise --defined)
  endif()
  add_custom_command(
    OUTPUT "${seed}"
    ${compile}
    COMMAND spirv-mutate mark "${module}" -o "${seed}" --target-env ${env} ${promise}
    DEPENDS "${source}" spirv-mutate
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Building seed ${name}"
    VERBATIM)
  list(APPEND seeds "${seed}")
endforeach()
add_custom_target(spvmut-seeds ALL DEPENDS ${seeds})
