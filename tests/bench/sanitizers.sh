#!/usr/bin/env bash
# Runs every C++ and C test under the address and undefined-behaviour sanitizers.
exec ./dev sanitize
