// What the C programs of this benchmark share.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline void require(int holds, const char* otherwise) {
  if (!holds) {
    fprintf(stderr, "%s\n", otherwise);
    fflush(stdout);
    _Exit(1);
  }
}

static inline FILE* open_beside(const char* stem, const char* ending, const char* mode) {
  char path[4096];
  snprintf(path, sizeof path, "%s%s", stem, ending);
  FILE* file = fopen(path, mode);
  require(file != nullptr, path);
  return file;
}

static inline size_t count_items(const char* list) {
  size_t items = 1;
  for (; *list != '\0'; ++list) {
    items += *list == ',';
  }
  return items;
}

// The table's columns, one after another. The caller frees them.
static inline double* read_cells(const char* stem, size_t cells) {
  double* values = malloc(cells * sizeof(double));
  FILE* file = open_beside(stem, ".bin", "rb");
  require(values != nullptr && fread(values, sizeof(double), cells, file) == cells,
          "a short table");
  fclose(file);
  return values;
}

static inline const char* as_word(double value) { return value == 1 ? "yes" : "no"; }
