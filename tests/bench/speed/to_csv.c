// Writes STEM.bin as STEM.csv, which R would take minutes to: to_csv STEM ROWS COLUMNS CELLS
#include <string.h>

#include "cases.h"

int main(int count, char** arguments) {
  require(count == 5, "usage: to_csv STEM ROWS COLUMNS CELLS");
  const size_t rows = strtoul(arguments[2], nullptr, 10);
  const size_t columns = count_items(arguments[3]);
  const int as_words = strcmp(arguments[4], "words") == 0;
  double* values = read_cells(arguments[1], rows * columns);
  FILE* file = open_beside(arguments[1], ".csv", "w");
  fprintf(file, "%s\n", arguments[3]);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      const double value = values[column * rows + row];
      if (as_words) {
        fputs(as_word(value), file);
      } else {
        fprintf(file, "%.12g", value);
      }
      fputc(column + 1 < columns ? ',' : '\n', file);
    }
  }
  free(values);
  return fclose(file);
}
