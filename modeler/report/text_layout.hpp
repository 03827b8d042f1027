#pragma once

#include "queries/labels.hpp"
#include "report/bounds_text.hpp"

#include <iosfwd>

namespace pm {

/// The columns that output for people fits.
inline constexpr std::size_t page_width = 100;

/// Rows of text in aligned columns.
class TextTable {
public:
  /// One letter a column: `l` aligns it left, `r` right. One column may be `w` for words or `f` for
  /// formulas: it is aligned left, and wrapped so that the table fits the page.
  explicit TextTable(std::string alignments) : alignments_(std::move(alignments)) {}

  /// A row with fewer cells lets its last one run over the remaining columns.
  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  void write(std::ostream& out) const;

private:
  [[nodiscard]] std::vector<std::size_t> widths() const;

  std::string alignments_;
  std::vector<std::vector<std::string>> rows_;
};

/// Breaks text into lines of at most `width` characters at the spaces that start `separator`.
std::vector<std::string> wrap(const std::string& text, std::size_t width,
                              const std::vector<std::string>& separators = {" "});

/// Each on lines of its own that fit the page. An indented line, such as a command, stays whole.
void write_paragraphs(std::ostream& out, const std::vector<std::string>& paragraphs);

/// `solve  (cg.c:41)`, or the label alone where the place is unknown.
std::string with_place(const std::string& label, const std::string& place);

/// A call path with short region names, and without its middle if it is still long.
std::string short_call_path(const std::string& name);

/// The same with its place in the source, where known.
std::string located_call_path(const CallPath& path);
/// The same with the callers that tell it from the experiment's other call paths.
std::string located_call_path(const Experiment& experiment, std::size_t call_path);

/// A metric's name, or for a counter what it counts and where: `loop solver.c:41`.
std::string metric_label(const CallPath& path, const std::string& metric);

/// 0.123 gives `12.3%`.
std::string percent_text(double share);

/// Three digits, and for times a unit that suits them: `1.25 ms`.
std::string amount_text(double value, const std::string& metric,
                        Rounding rounding = Rounding::nearest);
/// The same for the functions that write intervals.
NumberText amounts_of(const std::string& metric);
/// Three digits with a binary prefix: `1.5 GiB`.
std::string memory_text(double bytes, Rounding rounding = Rounding::nearest);

/// A point in three digits, and whole in the parameters that were whole in every run.
std::string rough_point_text(const Experiment& experiment, Point at);

} // namespace pm
