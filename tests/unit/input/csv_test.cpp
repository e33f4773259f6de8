#include "data/csv.h"

#include <filesystem>
#include <fstream>
#include <random>
#include <tuple>

#include "data/cell.h"
#include "failure.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

using testing::repeated;
using Numbers = std::vector<double>;

Table read(const std::string& text) { return read_csv(text, {"x", "y"}); }

auto refuses(const std::string& text, std::initializer_list<std::string> parts,
             ErrorKind kind = ErrorKind::data) {
  return testing::fails([&] { std::ignore = read(text); }, kind, parts);
}

TEST(Csv, files_as_programs_save_them_give_the_clean_table) {
  for (const char* text : {
           "x,y\n0,1.5\n1,-1234.25\n",
           "\xEF\xBB\xBFx,y\r\n0,1.5\r\n1,-1234.25",
           "x,y\r\r\n0,1.5\r\r\n1,-1234.25\r\r\n",
           "x,y\r0,1.5\r1,-1234.25\r",
           "\"\",\"x\",\"y\"\n\"1\",0,1.5\n\"2\",1,-1234.25\n",
           "\"x\",\"y\"\n\"1\",0,1.5\n\"2\",1,-1234.25\n",
           "\"x\" \"y\"\n\"1\" 0 1.5\n\"2\" 1 -1234.25\n",
           "x\ty\n1\t0\t1.5\n2\t1\t-1234.25\n",
           "Effect of x on y\n   x         y  \n   0       1.5\n   1  -1234.25 \n",
           "# x y\n0.0e+00 1.5e+00\n1.0e+00 -1.23425e+03\n",
           ",x,y\n0,0.0,1.5\n1,1.0,-1234.25\n",
           "sep=;\nx;y\n0;1,5\n1;-1.234,25\n",
           "y;x\n1,5;0\n−1\u202F234,25;1\n",
           "x;y\n0;1.5\n1;-1'234.25\n",
           "x,y\n0,\"1,5\"\n1,\"-1234,25\"\n",
           "x,y\n0%,$1.50\n100%,\"($1,234.25)\"\n",
           "x | y\n0 | +1.5\n1 | -1234.25\n",
           "\"Trial 7,,\nColumns, x, y\n,,\nx,y,\n\n0,1.5,\n,,\n1,-1234.25,\n,,\n",
           "x,note,y\n0,\"a, \"\"b\"\"\nc\",1.5\n1,5\" disk,-1234.25\n",
           "x,\"two\nlines\",y,note,note\n0,,1.5\n1,NA,-1234.25,caf\xE9,\n",
           "x,y\n0,1.5\n# second file\nx,y\n1,-1234.25\n\nSource: a survey,\n",
           "```csv\nx,y\n0,1.5\n1,-1234.25\n```\n",
           "rating,x,y\ngood,0,1.5,\naverage,1,-1234.25\n",
           "x,note,y\n0,\"said \\\"no\\\", \\\"yes\\\"\",1.5\n1,\"C:\\\",-1234.25\n",
           "x,y,X,Y\n0,1.5,7,7\n1,-1234.25,7,7\n",
       }) {
    SCOPED_TRACE(text);
    const Table table = read(text);
    EXPECT_EQ(table.column("x").numbers, (Numbers{0, 1}));
    EXPECT_EQ(table.column("y").numbers, (Numbers{1.5, -1234.25}));
  }
}

TEST(Csv, three_digits_after_a_mark_are_settled_by_the_other_numbers) {
  const auto first = [](const std::string& text) { return read(text).column("y").numbers[0]; };
  EXPECT_EQ(first("x,y\n0,1.234\n1,5\n"), 1.234);
  EXPECT_EQ(first("x;y\n0;1,234\n1;5\n"), 1.234);
  EXPECT_EQ(first("x\ty\n0\t1.234\n1\t5.678\n"), 1.234);
  EXPECT_EQ(first("x;y\n0;1.234\n1;0.567\n"), 1.234);
  EXPECT_EQ(first("x;y\n0;1.234\n1;5678\n"), 1.234);
  EXPECT_EQ(first("x;y\n0;1.234\n1;5,5\n"), 1234);
  EXPECT_EQ(first("x;y\n0,5;1.234\n1;5\n"), 1234);
  EXPECT_EQ(first("x,y\n0.5,\"1,234\"\n1,5\n"), 1234);
  EXPECT_EQ(first("x,y\n0,\"1,234\"\n1,\"1,234,567\"\n"), 1234);
  EXPECT_EQ(first("x,y\n0,\"1,580\"\n1,140\n"), 1580);
  EXPECT_EQ(first("x;y\n0;1.580\n1;140\n"), 1580);
  EXPECT_TRUE(refuses("x;y\n0;5\n1;1.234\n", {"\"y\"", "line 3", "1.234", "ambiguous"}));
  EXPECT_TRUE(refuses("x\ty\n0\t5\n1\t1.234\n", {"ambiguous"}));
  EXPECT_TRUE(refuses("x,y\n0,\"1,234\"\n", {"ambiguous"}));
  EXPECT_TRUE(refuses("x;y\n0;1.5\n1;2,5\n", {"mixes decimal marks", "line 2", "line 3"}));
}

TEST(Csv, dates_and_codes_are_not_numbers) {
  for (const char* cell : {"01.02.2024", "2024-01-02", "1/2", "1-2", "12:30", "3+", "<5", "0x10",
                           "1,2,3", "--1", "1e999", "Inf", "5 kg", "1 2", "(-5)", "+-1"}) {
    EXPECT_FALSE(read_number(cell)) << cell;
  }
}

TEST(Csv, a_broken_file_is_refused_with_the_place_and_the_cause) {
  EXPECT_TRUE(refuses("", {"empty"}));
  EXPECT_TRUE(refuses("X,y\n0,1\n", {"\"x\"", "\"X\""}));
  EXPECT_TRUE(refuses("x;z\n0;1\n", {"\"y\"", "\"z\"", "[latent]"}));
  EXPECT_TRUE(refuses("0,1\n1,0\n", {"no header"}));
  EXPECT_TRUE(refuses("x,y,x\n0,1,2\n", {"\"x\" twice"}));
  EXPECT_TRUE(refuses("x,y\n0,1\n\n1\n", {"line 4", "1 cell"}));
  EXPECT_TRUE(refuses("x,y\n0,1,5\n1,2,5\n", {"line 2", "3 cells"}));
  EXPECT_TRUE(refuses("x,y,n\n0,1,\"a\n1,0,b\n1,1,\"c\"\n", {"line 2", "quotation"}));
  EXPECT_TRUE(refuses("x,y,note\n0,1,\n1,2,5,\n", {"line 3", "4 cells"}));
  EXPECT_TRUE(refuses("x;y\n0;1;7\n1;1;8\n0;0;9\n", {"line 4", "every column a name"}));
  EXPECT_TRUE(refuses("id,x,y\na,0,1\nb,1,1\nTotal,1,2\n", {"line 4", "total"}));
  EXPECT_TRUE(refuses(std::string("\xFF\xFEx\0,\0y\0", 8), {"UTF-16"}));
  EXPECT_TRUE(testing::fails([] { std::ignore = read_csv("gr\xF6\xDF\n1\n", {"größ"}); },
                             ErrorKind::data, {"UTF-8"}));
}

TEST(Csv, a_nul_in_an_unused_column_is_ignored) {
  EXPECT_EQ(read(std::string("x,y,n\n0,1,a\0\n", 13)).rows(), 1);
}

TEST(Csv, rows_are_located_by_their_line) {
  const Table table = read("title\nx,y,n\n0,1,\"a\nb\"\n1,1,c\n\n1,0,d\n0,0,e\n");
  EXPECT_EQ(table.locate(0), "row 1 (line 3)");
  EXPECT_EQ(table.locate(1), "row 2 (line 5)");
  EXPECT_EQ(table.locate(3), "row 4 (line 8)");
}

TEST(Csv, limits_on_lines_and_columns_hold) {
  const std::string unused = repeated(",", limits::columns - 2);
  EXPECT_EQ(read("x,y" + unused + "\n0,1" + unused).rows(), 1);
  EXPECT_EQ(read(repeated("title\n", 1000) + "x,y\n0,1").rows(), 1);
  EXPECT_TRUE(refuses("x,y," + unused, {"columns"}, ErrorKind::limit));
  const std::string long_line(limits::line_bytes + 1, '1');
  EXPECT_TRUE(refuses(long_line, {"bytes in a line"}, ErrorKind::limit));
  EXPECT_TRUE(refuses("x,y\n0," + long_line, {"bytes in a line"}, ErrorKind::limit));
}

TEST(Csv, a_file_of_several_blocks_reads_back_exactly) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal(0, 100);
  const auto path = std::filesystem::path(::testing::TempDir()) /
                    ("acebound-" + std::to_string(std::random_device()()) + ".csv");
  Numbers written;
  {
    std::ofstream file(path, std::ios::binary);
    file << "x,note,y\r\n";
    while (written.size() < 50'000) {
      written.push_back(normal(random));
      file << "1,\"" << std::string(random() % 600, 'a') << "\r\n,\","
           << format_number(written.back()) << "\r\n";
    }
  }
  const Table table = read_csv_file(path, {"x", "y"});
  std::filesystem::remove(path);
  EXPECT_EQ(table.column("y").numbers, written);
  EXPECT_EQ(table.locate(49'999), "row 50000 (line 100000)");
  EXPECT_TRUE(testing::fails([&] { std::ignore = read_csv_file(path, {"x"}); }, ErrorKind::file,
                             {path.string()}));
}

TEST(Csv, numbers_read_back_in_every_locale_at_every_precision) {
  struct Locale {
    std::string separator, mark, grouping;
  };
  std::mt19937_64 random(2);
  for (const Locale& locale : std::vector<Locale>{{",", ".", ","},
                                                  {";", ",", "."},
                                                  {";", ",", "\u00A0"},
                                                  {";", ".", "’"},
                                                  {"\t", ",", ""}}) {
    for (std::size_t decimals = 0; decimals < 6; ++decimals) {
      std::string text = "x" + locale.separator + "y\n";
      Numbers expected;
      for (int row = 0; row < 100; ++row) {
        std::string whole = std::to_string(random() >> (34 + (random() % 30)));
        const std::string fraction = std::to_string(random() | 1U << 30U).substr(1, decimals);
        expected.push_back(std::stod(whole + fraction + "e-" + std::to_string(decimals)));
        for (auto at = std::ssize(whole) - 3; at > 0; at -= 3) {
          whole.insert(at, locale.grouping);
        }
        text.append("0").append(locale.separator).append("\"").append(whole);
        text.append(decimals > 0 ? locale.mark : "").append(fraction).append("\"\n");
      }
      EXPECT_EQ(read(text).column("y").numbers, expected) << text;
    }
  }
}

}  // namespace
}  // namespace acebound
