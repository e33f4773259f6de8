#!/usr/bin/env bash
# Runs the tests of the library's own threading under the thread sanitizer.
export TSAN_OPTIONS=suppressions=$PWD/tests/bench/thread_sanitizer.supp
exec ./dev sanitize thread --tests-regex 'capi_threads|unit_support'
