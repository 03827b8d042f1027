#pragma once

#include "queries/notes.hpp"
#include "report/listing.hpp"

namespace pm {

/// The notes that a listing shows, numbered from 1.
class NumberedNotes {
public:
  explicit NumberedNotes(const Listing& listing);

  /// A row's label, its place, and the numbers of its notes: `solve  (cg.c:41)  [1,2]`.
  [[nodiscard]] std::string title_of(const Group& group) const;
  void write(std::ostream& out) const;

private:
  const Listing& listing_;
  std::vector<Note> notes_;
};

/// `call path`, `function` or `loop`.
const char* row_name(GroupBy by);

/// The total at a target, how far to trust it, the bottlenecks there, and its memory.
void write_answer(std::ostream& out, const Listing& listing, const Forecast& forecast,
                  const NumberedNotes& notes);

} // namespace pm
