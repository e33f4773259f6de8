find_package(CLI11 REQUIRED)

add_executable(acebound_cli main.cpp request.cpp)
target_compile_options(acebound_cli PRIVATE ${ACEBOUND_WARNINGS} -O1)
target_link_libraries(acebound_cli PRIVATE acebound CLI11::CLI11)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(acebound_cli PROPERTIES
  OUTPUT_NAME acebound INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

install(TARGETS acebound_cli COMPONENT command)
install(FILES acebound.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT command)
