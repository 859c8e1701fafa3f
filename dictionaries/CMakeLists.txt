set(folder "${SPVMUT_DATA_DIRECTORY}/dictionaries")
add_custom_command(
  OUTPUT "${folder}/spirv-binary.dict" "${folder}/spirv-text.dict"
  COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/generate_dictionaries.py"
          "${SPVMUT_SPIRV_HEADERS}/spirv/unified1" "${folder}"
  DEPENDS ../scripts/generate_dictionaries.py ../scripts/grammar.py
  VERBATIM)
add_custom_target(spvmut-dictionaries ALL DEPENDS "${folder}/spirv-binary.dict" "${folder}/spirv-text.dict")
