#!/usr/bin/env bash
# An installation staged with DESTDIR and then moved serves pkg-config, CMake and the command.
# Usage: installed.sh BUILD_FOLDER LIBDIR
. "$(dirname "$0")/outside.sh"

DESTDIR=$outside/staged cmake --install "$1" --prefix /opt/acebound
mv staged/opt/acebound moved
[[ -z $(find staged ! -type d) ]]
[[ -s moved/share/man/man1/acebound.1 ]]

PKG_CONFIG_PATH=$outside/moved/$2/pkgconfig check_pkg_config
check_cmake -Dacebound_DIR="$outside/moved/$2/cmake/acebound"
[[ $(ldd moved/bin/acebound) == *"libacebound.so.0 => $outside/moved/"* ]]
moved/bin/acebound bow.csv --graph "$graph"
