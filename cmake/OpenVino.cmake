# OpenVINO runs the embedding model. Debian does not package it, so scripts/lib/setup.sh unpacks its
# makers' wheel. The program loads it on first use, from beside itself or from lib/homeroom.
include(GNUInstallDirs)
set(HOMEROOM_OPENVINO ${PROJECT_SOURCE_DIR}/build/openvino/openvino
    CACHE PATH "The openvino folder of the wheel in cmake/openvino.txt")
file(GLOB openvino_c ${HOMEROOM_OPENVINO}/libs/libopenvino_c.so.*)
if(NOT openvino_c)
  message(FATAL_ERROR "OpenVINO is not in ${HOMEROOM_OPENVINO}. scripts/run puts it there.")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/openvino.txt)
cmake_path(GET openvino_c FILENAME openvino_c)

add_library(openvino INTERFACE)
target_include_directories(openvino SYSTEM INTERFACE ${HOMEROOM_OPENVINO}/include)
target_link_libraries(openvino INTERFACE ${CMAKE_DL_LIBS})
target_compile_definitions(openvino INTERFACE HOMEROOM_OPENVINO_LIBRARY="${openvino_c}"
                           HOMEROOM_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}/homeroom")

# Only these: OpenVINO tries every reader that lies beside it on a model, and some of them print.
file(GLOB libraries ${HOMEROOM_OPENVINO}/libs/*)
list(FILTER libraries INCLUDE
     REGEX "/lib(openvino(_c|_onnx_frontend|_(intel|arm)_cpu_plugin)?|tbb[a-z0-9_]*|hwloc)\\.so")
file(REMOVE_RECURSE ${CMAKE_BINARY_DIR}/openvino)
file(COPY ${libraries} DESTINATION ${CMAKE_BINARY_DIR}/openvino)
install(FILES ${libraries} DESTINATION ${CMAKE_INSTALL_LIBDIR}/homeroom)
