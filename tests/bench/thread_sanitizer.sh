#!/usr/bin/env bash
# Runs the tests of the library's own threading under the thread sanitizer.
exec ./dev sanitize thread --tests-regex 'capi_threads|unit_support'
