#!/usr/bin/env bash
# Installs the Debian packages with apt, uses them from outside the checkout, and removes them.
# Usage, as root: debian.sh PACKAGE_FOLDER
packages=$(realpath "$1")
. "$(dirname "$0")/outside.sh"

names=(acebound libacebound-dev libacebound0)
if [[ $(dpkg-query -Wf '${db:Status-Status} ' "${names[@]}" 2>/dev/null) =~ (^| )installed ]]; then
  echo "acebound is already installed on this machine; this test would replace it" >&2
  exit 1
fi
trap 'apt-get purge -y "${names[@]}"; rm -rf "$outside"' EXIT
apt-get install -y --no-install-recommends "$packages"/*.deb

unset PKG_CONFIG_PATH
check_pkg_config
check_cmake
/usr/bin/acebound bow.csv --graph "$graph"
/usr/bin/acebound bow.csv --graph "$graph" --method adversarial
